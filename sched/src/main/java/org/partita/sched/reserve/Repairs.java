package org.partita.sched.reserve;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.sched.place.Demand;
import org.partita.sched.timeline.Window;

/** Finds other nodes for the chunks that an occurrence has lost. Its other chunks stay where they are. */
final class Repairs {
    private record Damage(Placement placement, Set<String> lost) {}

    /** A mended placement, and the chunks of it that are new. */
    private record Mend(Placement whole, Placement added) {}

    private final ClusterState state;
    private final Request request;
    private final Grounds grounds;
    private final BooleanSupplier maySearch;
    private final Map<Damage, Mend> latest = new HashMap<>();

    Repairs(ClusterState state, Request request, Grounds grounds, BooleanSupplier maySearch) {
        this.state = state;
        this.request = request;
        this.grounds = grounds;
        this.maySearch = maySearch;
    }

    /** Replaces all the lost nodes or else one of them, and the server then asks again. */
    Optional<Placement> of(Placement placement, Set<String> lost, Window window) {
        Map<List<Resources>, String> oneOfEachShape = new LinkedHashMap<>();
        Placement.byNode(placement.parts()).stream()
                .filter(parts -> lost.contains(parts.get(0).node()))
                .forEach(parts -> oneOfEachShape.putIfAbsent(
                        parts.stream().map(Placement.Part::taken).toList(),
                        parts.get(0).node()));
        return Stream.concat(Stream.of(lost), oneOfEachShape.values().stream().map(Set::of))
                .distinct()
                .flatMap(some -> mended(new Damage(placement, some), window).stream())
                .findFirst();
    }

    private Optional<Placement> mended(Damage damage, Window window) {
        Optional<Mend> mend = Optional.ofNullable(latest.get(damage))
                .filter(known -> grounds.holds(known.added(), window))
                .or(() -> maySearch.getAsBoolean()
                        ? grounds.find(demandOf(damage), window).map(nodes -> mend(damage, nodes))
                        : Optional.empty());
        mend.ifPresent(found -> latest.put(damage, found));
        return mend.map(Mend::whole);
    }

    Reason misfit(Placement placement, Set<String> lost, Window window) {
        Reason reason = grounds.misfit(demandOf(new Damage(placement, lost)), window);
        return reason instanceof Reason.Mismatch ? reason : Obstacle.TOO_FEW_FREE_NODES.reason();
    }

    private Demand demandOf(Damage damage) {
        List<Resources> chunks = request.select().expanded();
        // Only the reservation's own first chunk takes what is used up on the first node.
        List<Chunk> lost = indexesLost(damage)
                .mapToObj(i -> new Chunk(
                        1, state.catalog().filter(chunks.get(i), def -> i == 0 || !def.isConsumedOnFirstNodeOnly())))
                .toList();
        List<Placement.Part> kept = damage.placement().parts().stream()
                .filter(part -> !damage.lost().contains(part.node()))
                .toList();
        Set<String> hosts = kept.stream().map(Placement.Part::host).collect(Collectors.toSet());
        Set<String> nodes = kept.stream().map(Placement.Part::node).collect(Collectors.toSet());
        Predicate<Node> arranged = switch (request.place().arrangement()) {
            case FREE -> node -> true;
            case PACK -> node -> hosts.isEmpty() || hosts.contains(node.host());
            case SCATTER -> node -> !hosts.contains(node.host());
            case VSCATTER -> node -> !nodes.contains(node.name());
        };
        return grounds.demandFor(
                new Select(lost), arranged.and(node -> !damage.lost().contains(node.name())), List.copyOf(nodes));
    }

    private Mend mend(Damage damage, List<String> found) {
        List<Resources> chunks = request.select().expanded();
        Iterator<String> next = found.iterator();
        List<Placement.Part> whole = new ArrayList<>(damage.placement().parts());
        indexesLost(damage)
                .forEachOrdered(i -> whole.set(
                        i,
                        NodeFit.part(
                                state.catalog(),
                                chunks.get(i),
                                i == 0,
                                request.place(),
                                state.node(next.next()).orElseThrow())));
        return new Mend(
                new Placement(whole),
                new Placement(indexesLost(damage).mapToObj(whole::get).toList()));
    }

    private static IntStream indexesLost(Damage damage) {
        List<Placement.Part> parts = damage.placement().parts();
        return IntStream.range(0, parts.size())
                .filter(i -> damage.lost().contains(parts.get(i).node()));
    }
}
