package org.partita.core.fit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;

/** Which jobs may borrow, and which nodes may be lent. */
public final class LoanFit {
    private LoanFit() {}

    /** Why a job may not borrow. */
    public static Optional<Obstacle> barsJob(ClusterState state, Job job) {
        Queue queue = state.queueOf(job);
        Lending lending = state.lending(queue.partition());
        if (!lending.borrows()) {
            return Optional.of(Obstacle.BORROWING_OFF);
        }
        if (state.reservations().ofQueue(queue.name()).isPresent()
                || state.hasTiedNodes(queue.name(), queue.partition())) {
            return Optional.of(Obstacle.HAS_OWN_NODES);
        }
        if (job.members().parental()
                || job.spec().options().find(JobAttributes.ADOPT).orElse(false)) {
            return Optional.of(Obstacle.IS_PARENT);
        }
        if (!job.spec().rerunnable()) {
            return Optional.of(Obstacle.NOT_RERUNNABLE);
        }
        return job.evictions() >= lending.mostEvictions() && (job.evictions() == 0 || mightRunAtHome(state, job))
                ? Optional.of(Obstacle.EVICTED_TOO_OFTEN)
                : Optional.empty();
    }

    private static boolean mightRunAtHome(ClusterState state, Job job) {
        Queue queue = state.queueOf(job);
        return Capacity.mightHold(
                state,
                Scheduled.request(state, job),
                state.nodes().filter(node -> NodeFit.serves(state, node, queue)).toList());
    }

    /** Whether a node is ever offered. One that is tied to a queue is kept for that queue. */
    public static boolean isLendable(ClusterState state, Node node) {
        return node.queue().isEmpty() && state.lending(node.partition()).lends();
    }

    /** Whether its owners run nothing on a node, and have not called it back. A job that waits there may be waiting for the guest. */
    public static boolean isSpare(ClusterState state, Node node) {
        return state.nodeLoad(node.name()).jobs().stream()
                        .map(id -> state.job(id).orElseThrow())
                        .allMatch(job -> job.waitPhase() == Run.Wait.WAITING
                                || job.activeRun()
                                        .filter(run -> !run.isRecalled()
                                                && run.placement().borrows(node.name()))
                                        .isPresent())
                && state.reservations().runningOn(node).findAny().isEmpty();
    }

    /** Whether these chunks leave every lender within its lend_max_nodes. */
    static boolean keepsLimits(ClusterState state, List<Placement.Part> parts) {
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
                        <= state.lending(lender.getKey()).mostNodes());
    }
}
