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
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.Select;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.TimeWindow;

/**
 * Finds replacement nodes for the chunks that an occurrence of a reservation has lost. Its other chunks stay where they
 * are.
 */
final class ReservationRepairer {
    private record Damage(Placement placement, Set<String> lost) {}

    /** A repaired placement, and the chunks of it that are new. */
    private record Repair(Placement whole, Placement added) {}

    private final ClusterState state;
    private final ResourceRequest request;
    private final ReservableNodes reservableNodes;
    private final BooleanSupplier maySearch;
    private final Map<Damage, Repair> lastRepairs = new HashMap<>();

    ReservationRepairer(
            ClusterState state, ResourceRequest request, ReservableNodes reservableNodes, BooleanSupplier maySearch) {
        this.state = state;
        this.request = request;
        this.reservableNodes = reservableNodes;
        this.maySearch = maySearch;
    }

    /** Replaces all the lost nodes or, failing that, one of them. In that case the server asks again for the rest. */
    Optional<Placement> repair(Placement placement, Set<String> lost, TimeWindow window) {
        Map<List<Resources>, String> oneOfEachShape = new LinkedHashMap<>();
        Placement.byNode(placement.parts()).stream()
                .filter(parts -> lost.contains(parts.get(0).node()))
                .forEach(parts -> oneOfEachShape.putIfAbsent(
                        parts.stream().map(Placement.Part::taken).toList(),
                        parts.get(0).node()));
        return Stream.concat(Stream.of(lost), oneOfEachShape.values().stream().map(Set::of))
                .distinct()
                .flatMap(some -> findRepair(new Damage(placement, some), window).stream())
                .findFirst();
    }

    private Optional<Placement> findRepair(Damage damage, TimeWindow window) {
        Optional<Repair> repair = Optional.ofNullable(lastRepairs.get(damage))
                .filter(known -> reservableNodes.isAvailable(known.added(), window))
                .or(() -> maySearch.getAsBoolean()
                        ? reservableNodes.find(demandOf(damage), window).map(nodes -> buildRepair(damage, nodes))
                        : Optional.empty());
        repair.ifPresent(found -> lastRepairs.put(damage, found));
        return repair.map(Repair::whole);
    }

    Reason explainMisfit(Placement placement, Set<String> lost, TimeWindow window) {
        Reason reason = reservableNodes.explainMisfit(demandOf(new Damage(placement, lost)), window);
        return reason instanceof Reason.Mismatch ? reason : ReasonCode.TOO_FEW_FREE_NODES.reason();
    }

    private ResourceDemand demandOf(Damage damage) {
        List<Resources> chunks = request.select().expanded();
        // Only the reservation's own first chunk takes the resources that are consumed on the first node only.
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
        return reservableNodes.demandFor(
                new Select(lost), arranged.and(node -> !damage.lost().contains(node.name())), List.copyOf(nodes));
    }

    private Repair buildRepair(Damage damage, List<String> found) {
        List<Resources> chunks = request.select().expanded();
        Iterator<String> next = found.iterator();
        List<Placement.Part> whole = new ArrayList<>(damage.placement().parts());
        indexesLost(damage)
                .forEachOrdered(i -> whole.set(
                        i,
                        NodeFit.placeChunk(
                                state.catalog(),
                                chunks.get(i),
                                i == 0,
                                request.place(),
                                state.node(next.next()).orElseThrow())));
        return new Repair(
                new Placement(whole),
                new Placement(indexesLost(damage).mapToObj(whole::get).toList()));
    }

    private static IntStream indexesLost(Damage damage) {
        List<Placement.Part> parts = damage.placement().parts();
        return IntStream.range(0, parts.size())
                .filter(i -> damage.lost().contains(parts.get(i).node()));
    }
}
