package org.partita.server.job.command;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import org.partita.core.fairshare.RunEndCharges;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.Run;
import org.partita.core.state.Actor;
import org.partita.core.wire.FromMom;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Handles every way in which a run or a job ends: it charges the run, and then requeues or finishes the job. */
public final class RunCompletion {
    private RunCompletion() {}

    /**
     * Applies a mom's report that a run has ended. Returns false for a stale report, which is one about anything but
     * the job's current run.
     */
    public static boolean applyEndReport(Transaction transaction, String node, FromMom.Ended ended) {
        return applyEndReport(transaction, node, ended, List.of(node));
    }

    /**
     * Applies the report of the first mom of a multi-node run. If the run could not start, the last argument lists the
     * moms on which it failed.
     */
    public static boolean applyEndReport(
            Transaction transaction, String node, FromMom.Ended ended, Collection<String> failedMoms) {
        Job job = transaction.state().job(ended.run().job()).orElse(null);
        Run run = job == null ? null : job.activeRun().orElse(null);
        if (job == null
                || run == null
                || !job.runId().equals(ended.run())
                || !run.placement().firstMom().equals(node)) {
            return false;
        }
        if (ended.endedBeforeOpeningOutput()) {
            job = job.afterFalseStart();
        }
        // A node's clock may differ from the server's.
        long at = Math.min(transaction.now(), Math.max(run.startedAt(), ended.endedAt()));
        Run thawed = run.frozenFor(ended.orphanedSeconds(), ended.usage().wallSeconds(), at);
        if (thawed.pausedSeconds() > run.pausedSeconds()) {
            job = job.withRun(thawed);
            transaction.put(job, ChangeAction.CHARGED, new Actor.ByMom(node));
        }
        JobOutcome outcome = new JobOutcome(
                at, ended.exitStatus(), ended.usage(), job.deletedBy().orElse(null), ended.stagedOut());
        Actor actor = new Actor.ByMom(node);
        String detail = ended.detail() == null ? "" : ": " + ended.detail();
        // Whatever else the comment says, it must say where undelivered files are.
        String undeliveredNote = Boolean.FALSE.equals(ended.stagedOut()) ? detail : "";
        if (!undeliveredNote.isEmpty()) {
            job = job.withUndelivered(requireNonNull(ended.detail()));
        }
        if (ended.cause().mayHaveRun()) {
            boolean completed = ended.cause() == FromMom.EndCause.EXITED || ended.cause() == FromMom.EndCause.EXCEEDED;
            charge(transaction, job, outcome, completed);
        }
        // A parent's children were deleted when it was told to requeue, so it runs again even if it has just ended by
        // itself.
        if ((ended.cause() == FromMom.EndCause.STOPPED || job.members().parental())
                && job.state() instanceof JobState.Exiting exiting
                && exiting.requeue()) {
            requeue(
                    transaction,
                    job,
                    outcome,
                    "requeued" + (job.comment() == null ? " by " + exiting.by() : becauseClause(job)) + undeliveredNote,
                    actor);
            return true;
        }
        if (job.isDeleted()) {
            complete(transaction, job, outcome, terminatedComment(job, outcome) + undeliveredNote, actor);
            return true;
        }
        switch (ended.cause()) {
            case EXITED, STOPPED ->
                finish(transaction, job, outcome, (ended.exitStatus() == 0 ? "finished" : "failed") + detail, actor);
            case EXCEEDED ->
                finish(
                        transaction,
                        job,
                        outcome,
                        "exceeded resource " + ExitStatus.exceededResource(ended.exitStatus()) + detail,
                        actor);
            case INTERRUPTED ->
                requeueOrFail(transaction, job, outcome, "it was interrupted on " + node + detail, actor);
            case ABORTED -> finish(transaction, job, outcome, "was aborted on " + node + detail, actor);
            case REFUSED, NOT_STAGED, NOT_STARTED, NODE_FAULT, DECLINED -> {
                if (ended.cause() == FromMom.EndCause.REFUSED
                        && StartRetryPolicy.isRefusedByAll(transaction, job, failedMoms)) {
                    finish(transaction, job, outcome, "was aborted on " + node + detail, actor);
                } else {
                    StartRetryPolicy.requeueOrHold(
                            transaction,
                            job,
                            failedMoms,
                            ended.cause(),
                            outcome,
                            "it could not start on " + node + detail,
                            actor);
                }
            }
        }
        return true;
    }

    /** Ends a run whose end no mom will report. */
    public static void endLostRun(Transaction transaction, Job job, String why) {
        endLostRun(transaction, job, transaction.now(), why);
    }

    /** Ends a lost run, and charges it only up to the given time. */
    public static void endLostRun(Transaction transaction, Job job, long until, String why) {
        long at = Math.min(
                transaction.now(), Math.max(until, job.activeRun().orElseThrow().startedAt()));
        JobOutcome outcome = new JobOutcome(
                at, ExitStatus.NODE_FAILED, usageUntil(at, job), job.deletedBy().orElse(null));
        charge(transaction, job, outcome, false);
        requeueOrFail(transaction, job, outcome, why, Actor.SERVER);
    }

    /** Ends a job on the server's own initiative. A running job gets its kill_delay. */
    public static void terminate(Transaction transaction, Job job, String why) {
        terminate(
                transaction,
                job,
                transaction.serverIdentity().user() + "@"
                        + transaction.serverIdentity().host(),
                why);
    }

    static void terminate(Transaction transaction, Job job, String by, String why) {
        Job commented = job.withComment(why);
        if (job.activeRun().isEmpty()) {
            finish(transaction, commented, outcomeOfDeletionWithoutRun(transaction, job, by), "", Actor.SERVER);
        } else {
            transaction.put(
                    commented.withState(
                            new JobState.Exiting(job.activeRun().orElseThrow(), by, false), transaction.now()),
                    ChangeAction.STOPPING,
                    Actor.SERVER);
        }
    }

    /**
     * Requeues a job without waiting for its mom. The mom kills the run when it learns that the server no longer knows
     * it.
     */
    static void requeueNow(Transaction transaction, Job job, String comment, Actor actor) {
        JobOutcome outcome =
                new JobOutcome(transaction.now(), ExitStatus.KILLED, usageUntil(transaction.now(), job), null);
        charge(transaction, job, outcome, false);
        requeue(transaction, job, outcome, comment, actor);
    }

    /**
     * Finishes a job without waiting for its mom. If it is running, the mom kills it when it learns that the server no
     * longer knows the run.
     */
    static void delete(Transaction transaction, Job job, Actor actor) {
        String by = actor.text();
        JobOutcome outcome = job.activeRun().isEmpty()
                ? outcomeOfDeletionWithoutRun(transaction, job, by)
                : new JobOutcome(transaction.now(), ExitStatus.KILLED, usageUntil(transaction.now(), job), by);
        job.activeRun().ifPresent(run -> charge(transaction, job, outcome, false));
        finish(transaction, job.withComment(null), outcome, "", actor);
    }

    /** Finishes a job whose dependencies can never be met. */
    static void removeForFailedDependency(Transaction transaction, Job job, String why) {
        finish(
                transaction,
                job,
                new JobOutcome(transaction.now(), null, ResourceUsage.NONE, null),
                "was removed because " + why,
                Actor.SERVER);
    }

    private static JobOutcome outcomeOfDeletionWithoutRun(Transaction transaction, Job job, String by) {
        return job.state() instanceof JobState.AwaitingChildren awaiting
                ? new JobOutcome(
                        transaction.now(),
                        awaiting.own().exitStatus(),
                        awaiting.own().usage(),
                        by)
                : new JobOutcome(transaction.now(), null, ResourceUsage.NONE, by);
    }

    private static void charge(Transaction transaction, Job job, JobOutcome outcome, boolean completed) {
        SortedMap<String, Double> waived = RunEndCharges.waivedWaitSeconds(transaction.state(), job, outcome);
        if (!waived.isEmpty()) {
            // The run's row in history is made from the stored job, which the caller's copy may be ahead of.
            Job stored = transaction.state().job(job.id()).orElseThrow();
            transaction.put(
                    stored.withRun(stored.activeRun().orElseThrow().withWaivedWaits(waived)),
                    ChangeAction.ADVANCED,
                    Actor.SERVER);
        }
        RunEndCharges.changes(transaction.state(), job, outcome, completed, transaction.now())
                .forEach(change -> transaction.change(change, ChangeAction.CHARGED, Actor.SERVER));
    }

    private static void requeueOrFail(Transaction transaction, Job job, JobOutcome outcome, String why, Actor actor) {
        if (job.spec().rerunnable() && outcome.deletedBy() == null) {
            requeue(transaction, job, outcome, "requeued because " + why, actor);
        } else {
            finish(transaction, job, outcome, "failed because " + why, actor);
        }
    }

    private static void requeue(Transaction transaction, Job job, JobOutcome outcome, String comment, Actor actor) {
        transaction.requeue(
                job.withFailedStarts(FailedStarts.NONE)
                        .withPendingState(transaction.now())
                        .withComment(comment),
                outcome,
                actor);
    }

    private static void finish(Transaction transaction, Job job, JobOutcome outcome, String how, Actor actor) {

        complete(transaction, job, outcome, outcome.deletedBy() == null ? how : terminatedComment(job, outcome), actor);
    }

    private static String terminatedComment(Job job, JobOutcome outcome) {
        return "terminated by " + outcome.deletedBy() + becauseClause(job);
    }

    private static void complete(Transaction transaction, Job job, JobOutcome outcome, String comment, Actor actor) {
        JobCompletion.complete(
                transaction, job.withFailedStarts(FailedStarts.NONE).withComment(comment), outcome, actor);
    }

    private static String becauseClause(Job job) {
        return job.comment() == null ? "" : " because it was " + job.comment();
    }

    private static ResourceUsage usageUntil(long time, Job job) {
        return job.activeRun()
                .map(run -> new ResourceUsage(run.secondsRun(time), 0, 0, 0))
                .orElse(ResourceUsage.NONE);
    }
}
