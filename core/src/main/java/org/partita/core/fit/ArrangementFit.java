package org.partita.core.fit;

import java.util.List;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.core.state.ClusterState;

/** Checks that chunks are spread over nodes as the job's place requires: pack, scatter, vscatter and group. */
public final class ArrangementFit {
    private ArrangementFit() {}

    public static boolean isSatisfied(ClusterState state, Place place, List<Placement.Part> parts) {
        List<String> nodes = parts.stream().map(Placement.Part::node).distinct().toList();
        boolean arranged = switch (place.arrangement()) {
            case FREE -> true;
            case PACK -> hostCount(parts) == 1;
            case SCATTER -> hostCount(parts) == parts.size();
            case VSCATTER -> nodes.size() == parts.size();
        };
        return arranged && (place.group() == null || areGrouped(state, place.group(), nodes));
    }

    private static long hostCount(List<Placement.Part> parts) {
        return parts.stream().map(Placement.Part::host).distinct().count();
    }

    private static boolean areGrouped(ClusterState state, String resource, List<String> nodes) {
        List<List<String>> groups = nodes.stream()
                .flatMap(name -> state.node(name).stream())
                .map(node -> NodeFit.placementSets(state.catalog(), node.available(), resource))
                .toList();
        return groups.stream().allMatch(List::isEmpty)
                || groups.get(0).stream().anyMatch(value -> groups.stream().allMatch(own -> own.contains(value)));
    }
}
