package org.partita.sched.place;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.partita.core.request.Place;
import org.partita.sched.timeline.FreeCapacityTree;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.TimeWindow;

/**
 * Finds nodes for demands within one {@link NodeAvailability}. Searches are cached, and each resumes where the last one for the
 * same demand stopped, so the free resources may only shrink while it is in use.
 */
public final class PlacementFinder {
    private final NodeIndex nodeIndex;
    private final FreeCapacityTree upperBound;
    private final NodeAvailability availability;
    private final Map<Place.Sharing, NodeFilter> filters = new EnumMap<>(Place.Sharing.class);
    private final Map<ResourceDemand, PlacementSetSearch> searches = new HashMap<>();

    private final Map<ResourceDemand, PlacementSetSearch> leastDisruptiveSearches = new HashMap<>();
    private @Nullable CandidateNodes byDisruption;

    private PlacementFinder(NodeIndex nodeIndex, FreeCapacityTree upperBound, NodeAvailability availability) {
        this.nodeIndex = nodeIndex;
        this.upperBound = upperBound;
        this.availability = availability;
    }

    /** Searches the included nodes as if they were idle. */
    public static PlacementFinder whenIdle(NodeIndex nodeIndex, Predicate<NodeSlot> included) {
        return new PlacementFinder(nodeIndex, nodeIndex.capacities(), NodeAvailability.whenIdle(nodeIndex, included));
    }

    /** Searches the usable nodes during a window that starts now. */
    public static PlacementFinder fromNow(NodeIndex nodeIndex, TimeWindow window) {
        return new PlacementFinder(nodeIndex, nodeIndex.freeNow(), NodeAvailability.during(nodeIndex, window));
    }

    /**
     * Searches the usable nodes during a window that starts later, when guests have left and powered-off nodes are up.
     */
    public static PlacementFinder during(NodeIndex nodeIndex, TimeWindow window) {
        return new PlacementFinder(nodeIndex, nodeIndex.capacities(), NodeAvailability.during(nodeIndex, window));
    }

    public NodeAvailability availability() {
        return availability;
    }

    /** Finds nodes for a demand. Resource pools are not checked. */
    public Optional<NodeAssignment> find(ResourceDemand demand) {
        return searchFor(demand).run();
    }

    /** Like {@link #find}, but picks the nodes that node_sort_key prefers given their current use. */
    public Optional<NodeAssignment> findBest(ResourceDemand demand) {
        Optional<NodeAssignment> any = find(demand);
        if (any.isEmpty() || nodeIndex.orderByUse().isEmpty()) {
            return any;
        }
        NodeFilter filter = filterFor(demand.place());
        List<NodeSlot> nodeSlots = IntStream.iterate(
                        filter.next(demand.lowerBound(), 0),
                        at -> at >= 0,
                        at -> filter.next(demand.lowerBound(), at + 1))
                .mapToObj(nodeIndex::nodeSlot)
                .sorted(nodeIndex.orderByUse().get())
                .toList();
        return new PlacementSetSearch(demand, availability, CandidateNodes.of(nodeSlots))
                .run()
                .or(() -> any);
    }

    /** Like {@link #find}, but prefers nodes that are powered on and whose guests have the least to lose. */
    public Optional<NodeAssignment> findLeastDisruptive(ResourceDemand demand) {
        return find(demand)
                .map(any -> !any.claims().needsRecallOrWake()
                        ? any
                        : leastDisruptiveSearches
                                .computeIfAbsent(
                                        demand, absent -> new PlacementSetSearch(demand, availability, byDisruption()))
                                .run()
                                .orElse(any));
    }

    /**
     * Returns whether {@link #find} would succeed, without caching the search. It is for a demand that is asked about
     * only once.
     */
    public boolean canPlace(ResourceDemand demand) {
        return new PlacementSetSearch(demand, availability, filterFor(demand.place()))
                .run()
                .isPresent();
    }

    /**
     * Returns whether it is certain that a demand cannot be placed. A search that reached its step limit proves
     * nothing.
     */
    public boolean isProvenUnplaceable(ResourceDemand demand) {
        PlacementSetSearch search = searchFor(demand);
        return search.run().isEmpty() && !search.hasGivenUp();
    }

    private CandidateNodes byDisruption() {
        if (byDisruption == null) {
            byDisruption = CandidateNodes.of(nodeIndex.nodeSlots().stream()
                    .sorted(Comparator.comparingInt(NodeSlot::disruptionRank))
                    .toList());
        }
        return byDisruption;
    }

    private PlacementSetSearch searchFor(ResourceDemand demand) {
        return searches.computeIfAbsent(
                demand, absent -> new PlacementSetSearch(demand, availability, filterFor(demand.place())));
    }

    private NodeFilter filterFor(Place place) {
        return filters.computeIfAbsent(
                place.sharing(), absent -> new NodeFilter(nodeIndex, upperBound, availability, place));
    }
}
