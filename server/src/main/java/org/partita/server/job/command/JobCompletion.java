package org.partita.server.job.command;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.ChildSummary;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Finishes a job once all its subjobs or children have finished. Its own array or parent then finishes too, if it was
 * waiting only for this job.
 */
final class JobCompletion {
    private static final int FAILED = 1;
    private static final int COULD_NOT_RUN = 2;

    private JobCompletion() {}

    /** Call this when a job has nothing left to run itself. It finishes now, or waits for its subjobs or children. */
    static void complete(Transaction transaction, Job job, JobOutcome own, Actor actor) {
        Job done = job.array() == null ? job : job.withArray(job.array().exhausted());
        Job awaiting =
                done.withState(new JobState.AwaitingChildren(job.lastRun().orElse(null), own), transaction.now());
        if (!transaction.state().childIndex().childrenOf(job.id()).isEmpty()) {
            transaction.put(awaiting, ChangeAction.LINGERING, actor);
            return;
        }
        for (Job next = awaiting; next != null; ) {
            next = finish(transaction, next, next.id() == job.id() ? own.finishedAt() : transaction.now(), actor);
        }
    }

    /** Deleting a subjob that has not started counts as its failure. */
    static void deleteUnstartedSubjobs(Transaction transaction, Job array, ArrayIndices indices, Actor actor) {
        Job rest = array.withArray(requireNonNull(array.array()).without(indices))
                .withMembers(array.members().withStatusAtLeast(FAILED));
        if (rest.instanceCount() == array.instanceCount()) {
            return;
        }
        if (rest.instanceCount() > 0) {
            transaction.put(rest, ChangeAction.CHANGED, actor);
        } else {
            complete(
                    transaction,
                    rest,
                    new JobOutcome(transaction.now(), 0, ResourceUsage.NONE, array.hasStarted() ? null : actor.text()),
                    actor);
        }
    }

    /** Finishes one job, and returns its array or parent if that can finish now. */
    private static @Nullable Job finish(Transaction transaction, Job job, long at, Actor actor) {
        JobState.AwaitingChildren awaiting = (JobState.AwaitingChildren) job.state();
        JobOutcome own = awaiting.own();
        List<ChildSummary.FailedChild> failed = own.isSuccess() ? job.members().unreportedFailures() : List.of();
        JobOutcome outcome = new JobOutcome(
                at,
                failed.isEmpty() ? exitStatus(job, own) : Integer.valueOf(FAILED),
                own.usage(),
                own.deletedBy(),
                job.undelivered().isEmpty() ? own.stagedOut() : Boolean.FALSE);
        Job finished = job.withState(new JobState.Finished(awaiting.run(), outcome), transaction.now());
        transaction.put(
                failed.isEmpty()
                        ? finished
                        : finished.withComment("failed because its child "
                                + JobIds.format(
                                        failed.get(0).job(),
                                        failed.get(0).array(),
                                        transaction.state().server().name())
                                + " did"),
                ChangeAction.FINISHED,
                actor);
        Job parent = job.parentOrArrayId().stream()
                .boxed()
                .flatMap(id -> transaction.state().job(id).stream())
                .findFirst()
                .orElse(null);
        if (parent == null) {
            return null;
        }
        Job updatedParent = parent.withMembers(withChildOutcome(parent, job, outcome));
        if (job.isSubjob() && !job.undelivered().isEmpty()) {
            updatedParent = updatedParent.withUndelivered("subjob " + JobIds.formatShort(job.id()) + ": "
                    + job.undelivered().get(0));
        }
        if (parent.state() instanceof JobState.AwaitingChildren
                && transaction.state().childIndex().childrenOf(parent.id()).isEmpty()) {
            return updatedParent;
        }
        if (!updatedParent.members().equals(parent.members())
                || !updatedParent.undelivered().equals(parent.undelivered())) {
            transaction.put(updatedParent, ChangeAction.ADVANCED, actor);
        }
        return null;
    }

    /**
     * Adds a finished subjob or child to the summary. An array outside a job tree keeps no totals, which saves a write
     * for each subjob that succeeds.
     */
    private static ChildSummary withChildOutcome(Job parent, Job child, JobOutcome outcome) {
        ChildSummary summary = child.isInTree()
                ? parent.members()
                        .plus(
                                1 + child.members().finished(),
                                outcome.usage().plus(child.members().used()))
                : parent.members();
        if (outcome.isSuccess() || outcome.isDropped() || child.isFromAbandonedRunOf(parent)) {
            return summary;
        }
        if (parent.isArray()) {
            return summary.withStatusAtLeast(
                    outcome.exitStatus() != null && outcome.exitStatus() < 0 ? COULD_NOT_RUN : FAILED);
        }
        return parent.isDeleted() ? summary : summary.with(ChildSummary.FailedChild.of(child));
    }

    private static @Nullable Integer exitStatus(Job job, JobOutcome own) {
        if (!job.isArray()) {
            return own.exitStatus();
        }
        return job.hasStarted() ? Math.max(job.members().status(), own.deletedBy() == null ? 0 : FAILED) : null;
    }
}
