package org.partita.server.machine.job;

import java.util.Collection;
import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Capacity;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Outcome;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom.Cause;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * What becomes of a job that could not start. It may go to any other node at once, and back to those that failed it after a
 * back-off. It is held only when several nodes have failed it and no others are left, since only then is the fault its own.
 * A prologue's status 1 aborts a job in PBS, but a broken prologue mostly ends so too. So it takes two nodes' prologues to abort a
 * job. One that a single node keeps refusing is held in the end, which loses nothing.
 */
public final class StartRetry {
    static final int MAX_STAGE_IN_TRIES = 20;
    static final int MAX_REFUSED_TRIES = 20;
    static final long STAGE_AGAIN_SECONDS = 30 * 60;

    private StartRetry() {}

    /** Requeues or holds a job that failed on some moms. A failed stage-in also makes it wait, as in PBS. */
    static void requeue(
            Step step, Job job, Collection<String> moms, Cause cause, Outcome outcome, String why, String actor) {
        long now = step.now();
        boolean wasStaging = cause == Cause.NOT_STAGED;
        long from = wasStaging ? now + STAGE_AGAIN_SECONDS : now;
        FailedStarts failed =
                job.failedStarts().plus(moms, from).plusRefusals(cause == Cause.REFUSED ? moms : List.of());
        boolean holds = cause != Cause.NODE_FAULT && mustHold(step.state(), job, failed, cause);
        Job next = holds ? held(job, now) : job.withFailedStarts(failed);
        if (wasStaging && !holds) {
            next = next.withSpec(job.spec().startingAfter(from));
        }
        String comment = holds
                ? "held after " + failed.tries() + " tries on " + String.join(", ", failed.moms()) + " because " + why
                : "requeued because " + why;
        step.requeue(next.pending(now).withComment(comment), outcome, actor);
        // A subjob's files are its own, but for the rest it is like those that have yet to start.
        if (job.isSubjob() && !wasStaging) {
            String about = "subjob " + step.state().idOf(job.id()) + " was " + comment;
            step.state()
                    .job(JobIds.numberOf(job.id()))
                    .filter(Job::isPending)
                    .ifPresent(array -> follow(step, array, failed, holds, about));
        }
    }

    /** Whether a job that these moms have just refused was refused by several, and has no other node left to ask. */
    static boolean isRefusedByAll(Step step, Job job, Collection<String> moms) {
        FailedStarts failed = job.failedStarts().plus(moms, step.now()).plusRefusals(moms);
        return witnesses(step.state(), failed.refusedBy()) > 1 && mustHold(step.state(), job, failed, Cause.REFUSED);
    }

    /** Whether this mom is the first to fail a job, and no other could take its place. */
    public static boolean isOnlyChance(Step step, Job job, String mom) {
        FailedStarts failed = job.failedStarts().plus(List.of(mom), step.now());
        return failed.moms().size() == 1 && !fitsElsewhere(step.state(), job, failed);
    }

    private static void follow(Step step, Job array, FailedStarts failed, boolean holds, String comment) {
        if (!holds) {
            step.put(array.withFailedStarts(array.failedStarts().following(failed)), Action.ADVANCED, Entry.SERVER);
        } else if (!array.holds().plus(Holds.SYSTEM).equals(array.holds())) {
            step.put(held(array, step.now()).withComment(comment), Action.HELD, Entry.SERVER);
        }
    }

    /** Whoever releases it gives it a fresh start. */
    private static Job held(Job job, long now) {
        return job.withFailedStarts(FailedStarts.NONE).withHolds(job.holds().plus(Holds.SYSTEM), now);
    }

    /** A node that has left service says nothing about the job. */
    private static long witnesses(ClusterState state, List<String> moms) {
        return moms.stream()
                .flatMap(mom -> state.node(mom).stream())
                .filter(node -> !node.settings().has(Node.OFFLINE_BY))
                .count();
    }

    private static boolean mustHold(ClusterState state, Job job, FailedStarts failed, Cause cause) {
        long witnesses = witnesses(state, failed.moms());
        if (cause == Cause.NOT_STAGED) {
            return failed.tries() >= MAX_STAGE_IN_TRIES && (witnesses > 1 || !fitsElsewhere(state, job, failed));
        }
        boolean hasTriedEnough = witnesses > 1 || (cause == Cause.REFUSED && failed.tries() >= MAX_REFUSED_TRIES);
        return witnesses >= FailedStarts.MAX_MOMS || (hasTriedEnough && !fitsElsewhere(state, job, failed));
    }

    /** Nodes that are busy, asleep or down count, since waiting may bring them. */
    private static boolean fitsElsewhere(ClusterState state, Job job, FailedStarts failed) {
        Queue queue = state.queueOf(job);
        boolean isReserved = state.reservations().ofQueue(queue.name()).isPresent();
        boolean borrows = LoanFit.barsJob(state, job).isEmpty();
        List<Node> untried = state.nodes()
                .filter(node -> node.hardware() != null && !node.isOffline() && !failed.avoids(node.name()))
                .filter(node -> isReserved
                        ? state.reservations().share(queue.name(), node.name()).isPresent()
                        : NodeFit.serves(state, node, queue) || (borrows && LoanFit.isLendable(state, node)))
                .filter(node -> NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(job.spec())))
                .toList();
        return Capacity.mightHold(state, Scheduled.request(state, job), untried);
    }
}
