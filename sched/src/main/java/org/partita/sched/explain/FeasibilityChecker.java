package org.partita.sched.explain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.state.ClusterState;
import org.partita.sched.place.EligibleNodes;
import org.partita.sched.place.PlacementFinder;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;

/**
 * Distinguishes the jobs that will fit once others have ended from those that waiting cannot help. Results are cached
 * by demand.
 */
public final class FeasibilityChecker {
    private final ClusterState state;
    private final NodeIndex nodeIndex;
    private final EligibleNodes eligibleNodes;
    private final PlacementFinder everyNode;
    private final ShortageExplainer shortages;
    private final MismatchExplainer mismatches;
    private final BitSet neverConnected = new BitSet();
    private final Map<ResourceDemand, Optional<Reason>> cache = new HashMap<>();
    private PlacementFinder usableNodes;
    private long stateChanges;

    public FeasibilityChecker(ClusterState state, NodeIndex nodeIndex, EligibleNodes eligibleNodes) {
        this.state = state;
        this.nodeIndex = nodeIndex;
        this.eligibleNodes = eligibleNodes;
        everyNode = PlacementFinder.whenIdle(nodeIndex, nodeSlot -> true);
        usableNodes = PlacementFinder.whenIdle(nodeIndex, NodeSlot::isUsable);
        stateChanges = nodeIndex.stateChanges();
        shortages = new ShortageExplainer(nodeIndex.dimensions(), everyNode.availability());
        mismatches = new MismatchExplainer(nodeIndex, eligibleNodes);
        nodeIndex
                .nodeSlots()
                .forEach(nodeSlot ->
                        neverConnected.set(nodeSlot.index(), nodeSlot.node().hardware() == null));
    }

    /** Returns why a job would not fit even if every usable node were idle, or empty if it would fit. */
    public Optional<Reason> whyInfeasible(Queue queue, ResourceDemand demand) {
        if (stateChanges != nodeIndex.stateChanges()) {
            stateChanges = nodeIndex.stateChanges();
            usableNodes = PlacementFinder.whenIdle(nodeIndex, NodeSlot::isUsable);
            cache.values()
                    .removeIf(verdict ->
                            verdict.filter(Reason.Never.class::isInstance).isEmpty());
        }
        return cache.computeIfAbsent(demand, absent -> evaluate(queue, demand));
    }

    /** Whether a job would fit if every node were up and idle. */
    public boolean couldFit(ResourceDemand demand) {
        return everyNode.canPlace(demand);
    }

    private Optional<Reason> evaluate(Queue queue, ResourceDemand demand) {
        if (!state.hasNodes(queue.partition())
                && state.reservations().ofQueue(queue.name()).isEmpty()) {
            return Optional.of(new Reason.NoNodes(queue.partition()));
        }
        Optional<Reason> shortfall =
                mismatches.explain(eligibleNodes.serving(queue), demand).or(() -> shortages.explain(demand));
        if (shortfall.isPresent()) {
            return Optional.of(neverUnlessUnknown(queue, shortfall.get()));
        }
        if (usableNodes.find(demand).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                everyNode.isProvenUnplaceable(demand)
                        ? neverUnlessUnknown(queue, ReasonCode.TOO_FEW_NODES.reason())
                        : ReasonCode.TOO_FEW_FREE_NODES.reason());
    }

    /**
     * Reports that a job can never run, unless one of its queue's nodes has never connected. What a node offers is
     * unknown until its mom connects.
     */
    private Reason neverUnlessUnknown(Queue queue, Reason cause) {
        return neverConnected.intersects(eligibleNodes.serving(queue)) ? cause : new Reason.Never(cause);
    }
}
