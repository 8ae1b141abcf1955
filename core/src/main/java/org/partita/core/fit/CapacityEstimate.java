package org.partita.core.fit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.partita.core.cluster.Node;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** A quick, optimistic check of a request against the size of some nodes, for when no scheduler can be asked. */
public final class CapacityEstimate {
    private CapacityEstimate() {}

    /** Returns false only if the request would not fit on the nodes even if all of them were up and idle. */
    public static boolean mightFit(ClusterState state, ResourceRequest request, List<Node> nodes) {
        if (nodes.stream().anyMatch(node -> node.hardware() == null)) {
            return true;
        }
        List<Resources> offers = nodes.stream().map(Node::available).toList();
        Resources total = NodeFit.consumables(state.catalog(), request.select().totals(), false);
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
                                                chunksThatFit(state, offer, chunk.getKey())))
                                        .sum()
                                >= chunk.getValue());
    }

    private static long chunksThatFit(ClusterState state, Resources offer, Resources chunk) {
        Resources taken = NodeFit.consumables(state.catalog(), chunk, false);
        return NodeFit.mismatch(offer, NodeFit.nonConsumables(state.catalog(), chunk))
                        .isPresent()
                ? 0
                : taken.values().keySet().stream()
                        .filter(name -> taken.amount(name) > 0)
                        .mapToLong(name -> offer.amount(name) / taken.amount(name))
                        .min()
                        .orElse(Long.MAX_VALUE);
    }
}
