package org.partita.sched.reserve;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.partita.core.cluster.Node;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.job.Placement;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.Select;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.sched.explain.MisfitExplainer;
import org.partita.sched.place.ChunkGrouper;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.EligibleNodes;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.place.PlacementFinder;
import org.partita.sched.place.PlacementSets;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.plan.Planner;
import org.partita.sched.policy.QueueHours;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.PlannedDuration;
import org.partita.sched.timeline.ResourceClaims;
import org.partita.sched.timeline.SlotKind;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.TimelineOptions;
import org.partita.sched.timeline.TimelineSpan;

/** The nodes that one reservation may use, on a separate timeline where every job runs for its whole walltime. */
final class ReservableNodes {
    private final ClusterState state;
    private final ResourceRequest request;
    private final Timeline timeline;
    private final NodeIndex nodeIndex;
    private final EligibleNodes eligibleNodes;
    private final ChunkGrouper chunkGrouper;
    private final PlacementSets sets;
    private final BitSet reservable = new BitSet();
    private final ResourceDemand demand;
    private final IdentityHashMap<Placement, ResourceClaims> claimsCache = new IdentityHashMap<>();

    ReservableNodes(
            ClusterState state,
            SchedulingPolicy policy,
            SchedulerQuestion.Reserve question,
            List<Planner.Booking> topJobs,
            long now) {
        this.state = state;
        Reservation wanted = question.wanted();
        request = wanted.request();
        boolean vacates = question.purpose() == SchedulerQuestion.Purpose.MOVE && !wanted.isRunning();
        timeline = new Timeline(
                state,
                TimelineOptions.forReserving(policy.nodeKeys(), other -> !vacates || other.number() != wanted.number()),
                now);
        nodeIndex = timeline.nodeIndex();
        topJobs.forEach(booking -> timeline.add(spanOf(booking)));
        eligibleNodes = new EligibleNodes(state, nodeIndex);
        chunkGrouper = new ChunkGrouper(state.catalog(), nodeIndex, eligibleNodes);
        sets = new PlacementSets(
                state.catalog(), nodeIndex, policy.settings().get(PolicyAttributes.ONLY_EXPLICIT_PSETS));
        nodeIndex
                .nodeSlots()
                .forEach(nodeSlot -> reservable.set(
                        nodeSlot.index(),
                        nodeSlot.kind().equals(SlotKind.OWN)
                                && ReservationNodeFit.mayUse(
                                        state, wanted.spec(), question.partition(), nodeSlot.node())));
        ResourceDemand anywhere = new ResourceDemand(
                chunkGrouper.group(reservable, request.select()),
                request.place(),
                timeline.serverPools(),
                PoolFit.pooled(state.catalog(), wanted),
                List.of());
        demand = sets.confine(
                        anywhere,
                        policy.groupsNodes() ? policy.groupKeys() : List.of(),
                        !policy.settings().get(PolicyAttributes.DO_NOT_SPAN_PSETS),
                        PlacementFinder.whenIdle(nodeIndex, nodeSlot -> true)::canPlace)
                .orElseGet(anywhere::unsatisfiable);
    }

    Optional<Reason> poolShortfall(TimeWindow window) {
        return demand.fitsPools(window) ? Optional.empty() : Optional.of(ReasonCode.SERVER_RESOURCES_TAKEN.reason());
    }

    Optional<Placement> place(TimeWindow window) {
        return find(demand, window).map(this::placementOf);
    }

    Optional<EarliestFit.TimeSlot> earliestSlot(long from, long seconds, QueueHours hours) {
        return EarliestFit.after(from - 1, timeline, demand, PlannedDuration.exactly(seconds), hours);
    }

    /** Whether the reservation can have these chunks during a window. */
    boolean isAvailable(Placement placement, TimeWindow window) {
        return placement
                        .nodes()
                        .allMatch(node -> nodeIndex
                                .find(node)
                                .filter(nodeSlot -> nodeSlot.isUsable() && reservable.get(nodeSlot.index()))
                                .isPresent())
                && claimsCache
                        .computeIfAbsent(placement, nodeIndex::reservationClaims)
                        .fitsDuring(window);
    }

    /**
     * Builds a demand for some of the reservation's chunks, on the allowed nodes that share a placement set with the
     * nodes that it keeps.
     */
    ResourceDemand demandFor(Select chunks, Predicate<Node> allowed, List<String> kept) {
        BitSet nodes = new BitSet();
        reservable.stream()
                .filter(index -> allowed.test(nodeIndex.nodeSlot(index).node()))
                .forEach(nodes::set);
        ResourceDemand anywhere = new ResourceDemand(
                chunkGrouper.group(nodes, chunks), request.place(), List.of(), Resources.NONE, List.of());
        List<BitSet> shared = demand.placementSets().stream()
                .filter(set -> kept.stream()
                        .flatMap(node -> nodeIndex.find(node).stream())
                        .allMatch(nodeSlot -> set.get(nodeSlot.index())))
                .toList();
        return shared.isEmpty() && request.place().group() != null
                ? anywhere.unsatisfiable()
                : anywhere.withinSets(shared);
    }

    /** Finds a node for each chunk. */
    Optional<List<String>> find(ResourceDemand some, TimeWindow window) {
        return PlacementFinder.during(nodeIndex, window)
                .findLeastDisruptive(some)
                .map(NodeAssignment::nodes);
    }

    Reason explainMisfit(TimeWindow window) {
        return explainMisfit(demand, window);
    }

    Reason explainMisfit(ResourceDemand some, TimeWindow window) {
        return reservable.isEmpty()
                ? ReasonCode.NO_RESERVABLE_NODES.reason()
                : MisfitExplainer.explain(
                        nodeIndex,
                        eligibleNodes,
                        reservable,
                        some,
                        PlacementFinder.during(nodeIndex, window).availability());
    }

    Placement placementOf(List<String> nodes) {
        return new Placement(NodeFit.placeChunks(state, request, nodes));
    }

    private TimelineSpan spanOf(Planner.Booking booking) {
        ResourceClaims taken = nodeIndex.reservationClaims(booking.placement());
        Resources pooled = PoolFit.pooled(state.catalog(), booking.job().request());
        timeline.serverPools().forEach(pool -> taken.addPool(pool, pooled));
        return new TimelineSpan(booking.job().id(), booking.window(), true, taken);
    }
}
