package org.partita.core.fit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;

/** Decides which jobs may borrow nodes, and which nodes may be lent. */
public final class LoanFit {
    private LoanFit() {}

    public static Optional<ReasonCode> whyCannotBorrow(ClusterState state, Job job) {
        Queue queue = state.queueOf(job);
        LendingSettings lendingSettings = state.lending(queue.partition());
        if (!lendingSettings.isBorrowingEnabled()) {
            return Optional.of(ReasonCode.BORROWING_OFF);
        }
        if (state.reservations().ofQueue(queue.name()).isPresent()
                || state.hasTiedNodes(queue.name(), queue.partition())) {
            return Optional.of(ReasonCode.HAS_OWN_NODES);
        }
        if (job.members().parental()
                || job.spec().options().find(JobAttributes.ADOPT).orElse(false)) {
            return Optional.of(ReasonCode.IS_PARENT);
        }
        if (!job.spec().rerunnable()) {
            return Optional.of(ReasonCode.NOT_RERUNNABLE);
        }
        return job.evictions() >= lendingSettings.maxEvictions()
                        && (job.evictions() == 0 || mightRunInOwnPartition(state, job))
                ? Optional.of(ReasonCode.EVICTED_TOO_OFTEN)
                : Optional.empty();
    }

    private static boolean mightRunInOwnPartition(ClusterState state, Job job) {
        Queue queue = state.queueOf(job);
        return CapacityEstimate.mightFit(
                state,
                EffectiveRequest.of(state, job),
                state.nodes().filter(node -> NodeFit.serves(state, node, queue)).toList());
    }

    /**
     * Whether a node can ever be offered to other partitions. A node that is tied to a queue is kept for that queue.
     */
    public static boolean isLendable(ClusterState state, Node node) {
        return node.queue().isEmpty() && state.lending(node.partition()).isLendingEnabled();
    }

    /**
     * Whether the node's own partition runs nothing on it and has not recalled it. A waiting job does not count, since
     * it may be waiting for the guest job.
     */
    public static boolean isSpare(ClusterState state, Node node) {
        return state.nodeLoad(node.name()).jobs().stream()
                        .map(id -> state.job(id).orElseThrow())
                        .allMatch(job -> job.waitPhase() == Run.WaitPhase.WAITING
                                || job.activeRun()
                                        .filter(run -> !run.isRecalled()
                                                && run.placement().borrows(node.name()))
                                        .isPresent())
                && state.reservations().runningOn(node).findAny().isEmpty();
    }

    /** Whether these chunks leave every lender within its lend_max_nodes. */
    public static boolean isWithinLendingLimits(ClusterState state, List<Placement.Part> parts) {
        Map<String, Set<String>> added = new HashMap<>();
        for (Placement.Part part : parts) {
            if (part.lender() != null
                    && !state.loans().nodesLentBy(part.lender()).contains(part.node())) {
                added.computeIfAbsent(part.lender(), lender -> new HashSet<>()).add(part.node());
            }
        }
        return added.entrySet().stream()
                .allMatch(lender -> lender.getValue().size()
                                + state.loans().nodesLentBy(lender.getKey()).size()
                        <= state.lending(lender.getKey()).maxLentNodes());
    }
}
