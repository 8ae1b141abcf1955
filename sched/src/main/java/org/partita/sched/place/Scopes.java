package org.partita.sched.place;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Offers;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.Value;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;

/**
 * Which nodes a queue or a chunk may use, as sets of their indexes. Nodes that are alike in the respect asked about are
 * judged once, together. No set that it returns may be changed.
 */
public final class Scopes {
    /** All that {@link NodeFit#serves} reads of a node. */
    private record Access(String partition, Optional<String> queue) {}

    private record Wish(String queue, Resources matched) {}

    private final ClusterState state;
    private final Fleet fleet;
    private final Map<Access, List<Berth>> byAccess;
    private final Map<String, BitSet> byQueue = new HashMap<>();
    private final Map<Wish, BitSet> byWish = new HashMap<>();
    private final Map<String, Map<Optional<Value>, List<Berth>>> byOffer = new HashMap<>();

    public Scopes(ClusterState state, Fleet fleet) {
        this.state = state;
        this.fleet = fleet;
        byAccess = grouped(
                berth -> new Access(berth.node().partition(), berth.node().queue()));
    }

    public BitSet serving(Queue queue) {
        return byQueue.computeIfAbsent(
                queue.name(),
                name -> union(byAccess.values().stream()
                        .filter(alike -> NodeFit.serves(state, alike.get(0).node(), queue))));
    }

    /** Those of some nodes whose offer meets a resource that is not used up. */
    public BitSet narrow(BitSet scope, String resource, Value asked) {
        Map<Optional<Value>, List<Berth>> offers = byOffer.computeIfAbsent(
                resource,
                name -> grouped(berth -> Optional.ofNullable(berth.available().get(name))));
        // A string meets only itself, which spares a look at every host's name.
        BitSet meeting = union(
                asked instanceof Text
                        ? Stream.ofNullable(offers.get(Optional.of(asked)))
                        : offers.entrySet().stream()
                                .filter(offer -> Offers.meets(offer.getKey().orElse(null), asked))
                                .map(Map.Entry::getValue));
        meeting.and(scope);
        return meeting;
    }

    BitSet matching(Queue queue, Resources matched) {
        return byWish.computeIfAbsent(new Wish(queue.name(), matched), absent -> narrowByAll(queue, matched));
    }

    private BitSet narrowByAll(Queue queue, Resources matched) {
        BitSet scope = serving(queue);
        for (Map.Entry<String, Value> asked : matched.values().entrySet()) {
            scope = narrow(scope, asked.getKey(), asked.getValue());
        }
        return scope;
    }

    private <K> Map<K, List<Berth>> grouped(Function<Berth, K> key) {
        return fleet.berths().stream().collect(Collectors.groupingBy(key));
    }

    private static BitSet union(Stream<List<Berth>> groups) {
        BitSet indexes = new BitSet();
        groups.forEach(group -> group.forEach(berth -> indexes.set(berth.index())));
        return indexes;
    }
}
