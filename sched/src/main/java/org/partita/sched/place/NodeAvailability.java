package org.partita.sched.place;

import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.sched.timeline.CapacityProfile;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.ResourceDimensions;
import org.partita.sched.timeline.ResourceVector;
import org.partita.sched.timeline.TimeWindow;

/** What the nodes have free under one assumption: either during a time window, or with no job running at all. */
public final class NodeAvailability {
    private final NodeIndex nodeIndex;
    private final Function<CapacityProfile, ResourceVector> free;
    private final Predicate<NodeSlot> included;

    private NodeAvailability(
            NodeIndex nodeIndex, Function<CapacityProfile, ResourceVector> free, Predicate<NodeSlot> included) {
        this.nodeIndex = nodeIndex;
        this.free = free;
        this.included = included;
    }

    static NodeAvailability whenIdle(NodeIndex nodeIndex, Predicate<NodeSlot> included) {
        return new NodeAvailability(nodeIndex, CapacityProfile::capacity, included);
    }

    static NodeAvailability during(NodeIndex nodeIndex, TimeWindow window) {
        return new NodeAvailability(
                nodeIndex,
                profile -> profile.freeDuring(window),
                window.hasBegun() ? NodeSlot::isUsableNow : NodeSlot::isUsable);
    }

    NodeAvailability within(BitSet nodes) {
        return new NodeAvailability(nodeIndex, free, included.and(nodeSlot -> nodes.get(nodeSlot.index())));
    }

    public Stream<NodeSlot> nodeSlots(BitSet scope) {
        return scope.stream().mapToObj(nodeIndex::nodeSlot).filter(included);
    }

    public ResourceVector free(NodeSlot nodeSlot) {
        return nodeSlot.free(free);
    }

    /**
     * Returns whether the jobs on a node and on its host leave enough sharing units for a job with this place. This is
     * how excl and exclhost are enforced.
     */
    public boolean hasSharingUnits(NodeSlot nodeSlot, Place place) {
        return hasSharingUnits(nodeSlot, free(nodeSlot), place);
    }

    /** Returns what a job with this place could take on a node. */
    ResourceVector availableTo(NodeSlot nodeSlot, Place place) {
        ResourceVector left = free(nodeSlot);
        return included.test(nodeSlot) && hasSharingUnits(nodeSlot, left, place)
                ? left
                : nodeIndex.dimensions().zero();
    }

    /**
     * Returns how many of a group's chunks a node can take, in addition to what the same job has already placed there.
     */
    int chunksThatFit(NodeSlot nodeSlot, ChunkGroup group, Place place, @Nullable ResourceVector own) {
        if (!group.matchingNodes().get(nodeSlot.index())) {
            return 0;
        }
        ResourceVector left = availableTo(nodeSlot, place);
        return (own == null ? left : left.minus(own)).timesCovering(group.need(), group.count());
    }

    private boolean hasSharingUnits(NodeSlot nodeSlot, ResourceVector left, Place place) {
        Placement.Exclusion exclusion = nodeSlot.exclusion(place);
        return left.get(ResourceDimensions.SHARING) >= ResourceDimensions.sharingUnitsOnNode(exclusion)
                && free.apply(nodeSlot.host().profile()).get(ResourceDimensions.SHARING)
                        >= ResourceDimensions.sharingUnitsOnHost(exclusion);
    }
}
