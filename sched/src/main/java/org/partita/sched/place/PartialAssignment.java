package org.partita.sched.place;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.partita.core.request.Place;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.ResourceVector;

/**
 * The chunks that a search has placed so far, one chunk group after another. It is a stack, so the search can
 * backtrack.
 */
final class PartialAssignment {
    private final ResourceDemand demand;
    private final NodeAvailability availability;
    private final CandidateNodes candidates;
    private final List<NodeAssignment.Pick> picks = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();
    private final Map<NodeSlot, ResourceVector> taken = new HashMap<>();

    /** Under scatter or vscatter, the hosts or nodes that already have their one chunk. */
    private final Set<Object> occupied = new HashSet<>();

    private int groupIndex;
    private int placedInGroup;

    PartialAssignment(ResourceDemand demand, NodeAvailability availability, CandidateNodes candidates) {
        this.demand = demand;
        this.availability = availability;
        this.candidates = candidates;
    }

    boolean isEmpty() {
        return picks.isEmpty();
    }

    boolean isComplete() {
        return groupIndex == demand.chunkGroups().size();
    }

    /** Returns the index of the group that the next chunk belongs to. */
    int groupIndex() {
        return groupIndex;
    }

    boolean hasBegunGroup() {
        return placedInGroup > 0;
    }

    ChunkGroup nextGroup() {
        return demand.chunkGroups().get(groupIndex);
    }

    int firstPosition() {
        return positions.get(0);
    }

    /**
     * The chunks of one group are interchangeable, so a chunk never goes to an earlier node than the previous chunk
     * did.
     */
    int firstPositionToTry() {
        return placedInGroup == 0 ? 0 : positions.get(positions.size() - 1);
    }

    boolean accepts(NodeSlot nodeSlot) {
        return !occupied.contains(scatterUnitOf(nodeSlot))
                && availability.chunksThatFit(nodeSlot, nextGroup(), demand.place(), taken.get(nodeSlot)) > 0;
    }

    void push(int position) {
        NodeSlot nodeSlot = candidates.at(position);
        positions.add(position);
        picks.add(new NodeAssignment.Pick(nextGroup(), nodeSlot));
        taken.merge(nodeSlot, nextGroup().need(), ResourceVector::plus);
        if (demand.arrangement() == Place.Arrangement.SCATTER || demand.arrangement() == Place.Arrangement.VSCATTER) {
            occupied.add(scatterUnitOf(nodeSlot));
        }
        if (++placedInGroup == nextGroup().count()) {
            groupIndex++;
            placedInGroup = 0;
        }
    }

    /** Removes the last chunk, and returns the position of its node. */
    int pop() {
        NodeAssignment.Pick last = picks.remove(picks.size() - 1);
        taken.merge(last.nodeSlot(), last.group().need(), ResourceVector::minus);
        occupied.remove(scatterUnitOf(last.nodeSlot()));
        if (placedInGroup-- == 0) {
            groupIndex--;
            placedInGroup = last.group().count() - 1;
        }
        return positions.remove(positions.size() - 1);
    }

    NodeAssignment toAssignment() {
        return new NodeAssignment(demand, picks);
    }

    private Object scatterUnitOf(NodeSlot nodeSlot) {
        return demand.arrangement() == Place.Arrangement.SCATTER ? nodeSlot.host() : nodeSlot;
    }
}
