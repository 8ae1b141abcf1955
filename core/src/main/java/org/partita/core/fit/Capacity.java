package org.partita.core.fit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.partita.core.cluster.Node;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** A quick judgement of size, for when no scheduler can be asked. */
public final class Capacity {
    private Capacity() {}

    /** False only if the nodes could not hold a request even if all were up and idle. */
    public static boolean mightHold(ClusterState state, Request request, List<Node> nodes) {
        if (nodes.stream().anyMatch(node -> node.hardware() == null)) {
            return true;
        }
        List<Resources> offers = nodes.stream().map(Node::available).toList();
        Resources total = NodeFit.taken(state.catalog(), request.select().totals(), false);
        Map<Resources, Integer> counts = new HashMap<>();
        request.select().chunks().forEach(chunk -> counts.merge(chunk.resources(), chunk.count(), Integer::sum));
        boolean apart = Set.of(Place.Arrangement.SCATTER, Place.Arrangement.VSCATTER)
                .contains(request.place().arrangement());
        return total.values().keySet().stream()
                        .allMatch(name -> offers.stream()
                                        .mapToDouble(offer -> (double) offer.amount(name))
                                        .sum()
                                >= (double) total.amount(name))
                && counts.entrySet().stream()
                        .allMatch(chunk -> offers.stream()
                                        .mapToLong(offer -> Math.min(
                                                apart ? 1 : chunk.getValue(),
                                                timesHolding(state, offer, chunk.getKey())))
                                        .sum()
                                >= chunk.getValue());
    }

    private static long timesHolding(ClusterState state, Resources offer, Resources chunk) {
        Resources taken = NodeFit.taken(state.catalog(), chunk, false);
        return NodeFit.mismatch(offer, NodeFit.matched(state.catalog(), chunk)).isPresent()
                ? 0
                : taken.values().keySet().stream()
                        .filter(name -> taken.amount(name) > 0)
                        .mapToLong(name -> offer.amount(name) / taken.amount(name))
                        .min()
                        .orElse(Long.MAX_VALUE);
    }
}
