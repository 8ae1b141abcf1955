package org.partita.server.job.command;

import java.util.Collection;
import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.CapacityEstimate;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Decides whether to retry, hold or abort a job that could not start.
 *
 * <p>The job may retry on any other node at once, and on the nodes where it failed after a back-off. It is held only
 * when it has failed on several nodes and no others are left, because only then is the job itself at fault.
 *
 * <p>In PBS, a prologue's exit status 1 aborts the job, but a broken prologue usually exits with 1 too. A job is
 * therefore aborted only when the prologues of two nodes refuse it. A job that a single node keeps refusing is
 * eventually held, which loses nothing.
 */
public final class StartRetryPolicy {
    static final int MAX_STAGE_IN_TRIES = 20;
    static final int MAX_REFUSED_TRIES = 20;
    static final long STAGE_IN_RETRY_SECONDS = 30 * 60;

    private StartRetryPolicy() {}

    /**
     * Requeues or holds a job that failed to start on some moms. A failed stage-in also delays the retry, as in PBS.
     */
    static void requeueOrHold(
            Transaction transaction,
            Job job,
            Collection<String> moms,
            EndCause cause,
            JobOutcome outcome,
            String why,
            Actor actor) {
        long now = transaction.now();
        boolean wasStaging = cause == EndCause.NOT_STAGED;
        long from = wasStaging ? now + STAGE_IN_RETRY_SECONDS : now;
        FailedStarts failed =
                job.failedStarts().afterFailure(moms, from).plusRefusals(cause == EndCause.REFUSED ? moms : List.of());
        boolean shouldHold = cause != EndCause.NODE_FAULT && mustHold(transaction.state(), job, failed, cause);
        Job next = shouldHold ? withSystemHold(job, now) : job.withFailedStarts(failed);
        if (wasStaging && !shouldHold) {
            next = next.withSpec(job.spec().startingAfter(from));
        }
        String comment = shouldHold
                ? "held after " + failed.tries() + " tries on " + String.join(", ", failed.moms()) + " because " + why
                : "requeued because " + why;
        transaction.requeue(next.withPendingState(now).withComment(comment), outcome, actor);
        // A failed stage-in concerns only that subjob's files. Any other failure also applies to the subjobs that have
        // not started.
        if (job.isSubjob() && !wasStaging) {
            String about = "subjob " + transaction.state().fullIdOf(job.id()) + " was " + comment;
            transaction
                    .state()
                    .job(JobIds.numberOf(job.id()))
                    .filter(Job::isPending)
                    .ifPresent(array -> propagateToArray(transaction, array, failed, shouldHold, about));
        }
    }

    /** Whether, counting these moms' refusal, several nodes have refused the job and no other node is left to try. */
    static boolean isRefusedByAll(Transaction transaction, Job job, Collection<String> moms) {
        FailedStarts failed =
                job.failedStarts().afterFailure(moms, transaction.now()).plusRefusals(moms);
        return countHealthyNodes(transaction.state(), failed.refusedBy()) > 1
                && mustHold(transaction.state(), job, failed, EndCause.REFUSED);
    }

    /** Whether this mom is the first on which the job has failed, and no other node could run the job. */
    public static boolean isOnlyUsableMom(Transaction transaction, Job job, String mom) {
        FailedStarts failed = job.failedStarts().afterFailure(List.of(mom), transaction.now());
        return failed.moms().size() == 1 && !fitsElsewhere(transaction.state(), job, failed);
    }

    private static void propagateToArray(
            Transaction transaction, Job array, FailedStarts failed, boolean shouldHold, String comment) {
        if (!shouldHold) {
            transaction.put(
                    array.withFailedStarts(array.failedStarts().inheritingFrom(failed)),
                    ChangeAction.ADVANCED,
                    Actor.SERVER);
        } else if (!array.holds().plus(Holds.SYSTEM).equals(array.holds())) {
            transaction.put(
                    withSystemHold(array, transaction.now()).withComment(comment), ChangeAction.HELD, Actor.SERVER);
        }
    }

    /** The failed starts are cleared, so that the job retries from scratch once it is released. */
    private static Job withSystemHold(Job job, long now) {
        return job.withFailedStarts(FailedStarts.NONE).withHolds(job.holds().plus(Holds.SYSTEM), now);
    }

    /** A node that was taken offline for a fault does not count, because a failure there says nothing about the job. */
    private static long countHealthyNodes(ClusterState state, List<String> moms) {
        return moms.stream()
                .flatMap(mom -> state.node(mom).stream())
                .filter(node -> !node.settings().has(Node.OFFLINE_BY))
                .count();
    }

    private static boolean mustHold(ClusterState state, Job job, FailedStarts failed, EndCause cause) {
        long failuresOnHealthyNodes = countHealthyNodes(state, failed.moms());
        if (cause == EndCause.NOT_STAGED) {
            return failed.tries() >= MAX_STAGE_IN_TRIES
                    && (failuresOnHealthyNodes > 1 || !fitsElsewhere(state, job, failed));
        }
        boolean hasTriedEnough =
                failuresOnHealthyNodes > 1 || (cause == EndCause.REFUSED && failed.tries() >= MAX_REFUSED_TRIES);
        return failuresOnHealthyNodes >= FailedStarts.MAX_MOMS
                || (hasTriedEnough && !fitsElsewhere(state, job, failed));
    }

    /** Nodes that are busy, powered off or down count, because they may become available later. */
    private static boolean fitsElsewhere(ClusterState state, Job job, FailedStarts failed) {
        Queue queue = state.queueOf(job);
        boolean isReserved = state.reservations().ofQueue(queue.name()).isPresent();
        boolean borrows = LoanFit.whyCannotBorrow(state, job).isEmpty();
        List<Node> untried = state.nodes()
                .filter(node -> node.hardware() != null && !node.isOffline() && !failed.avoids(node.name()))
                .filter(node -> isReserved
                        ? state.reservations()
                                .reservedOnNode(queue.name(), node.name())
                                .isPresent()
                        : NodeFit.serves(state, node, queue) || (borrows && LoanFit.isLendable(state, node)))
                .filter(node -> NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(job.spec())))
                .toList();
        return CapacityEstimate.mightFit(state, EffectiveRequest.of(state, job), untried);
    }
}
