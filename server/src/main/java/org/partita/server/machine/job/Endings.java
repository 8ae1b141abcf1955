package org.partita.server.machine.job;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import org.partita.core.fairshare.RunEnd;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Run;
import org.partita.core.job.Usage;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Every way in which a run or a job ends. */
public final class Endings {
    private Endings() {}

    /** Takes a mom's word that a run has ended. A report about any other than the job's current run is stale, and gives false. */
    public static boolean reported(Step step, String node, FromMom.Ended ended) {
        return reported(step, node, ended, List.of(node));
    }

    /** The same for the first mom of several. If the run could not start, that was on the moms that are given last. */
    public static boolean reported(Step step, String node, FromMom.Ended ended, Collection<String> failed) {
        Job job = step.state().job(ended.run().job()).orElse(null);
        Run run = job == null ? null : job.activeRun().orElse(null);
        if (job == null
                || run == null
                || !job.runId().equals(ended.run())
                || !run.placement().firstMom().equals(node)) {
            return false;
        }
        if (ended.isFalseStart()) {
            job = job.afterFalseStart();
        }
        // A node's clock may differ from the server's.
        long at = Math.min(step.now(), Math.max(run.startedAt(), ended.endedAt()));
        Run thawed = run.frozenFor(ended.orphanedSeconds(), ended.usage().wallSeconds(), at);
        if (thawed.pausedSeconds() > run.pausedSeconds()) {
            job = job.withRun(thawed);
            step.put(job, Action.CHARGED, "mom " + node);
        }
        Outcome outcome = new Outcome(
                at, ended.exitStatus(), ended.usage(), job.deletedBy().orElse(null), ended.stagedOut());
        String actor = "mom " + node;
        String detail = ended.detail() == null ? "" : ": " + ended.detail();
        // Whatever else the comment says, it must say where undelivered files are.
        String kept = Boolean.FALSE.equals(ended.stagedOut()) ? detail : "";
        if (!kept.isEmpty()) {
            job = job.withUndelivered(requireNonNull(ended.detail()));
        }
        if (ended.cause().mayHaveRun()) {
            boolean completed = ended.cause() == FromMom.Cause.EXITED || ended.cause() == FromMom.Cause.EXCEEDED;
            charge(step, job, outcome, completed);
        }
        // A parent's children went when it was told to requeue, so it runs again even if it has just ended by itself.
        if ((ended.cause() == FromMom.Cause.STOPPED || job.members().parental())
                && job.state() instanceof JobState.Exiting exiting
                && exiting.requeue()) {
            requeue(
                    step,
                    job,
                    outcome,
                    "requeued" + (job.comment() == null ? " by " + exiting.by() : because(job)) + kept,
                    actor);
            return true;
        }
        if (job.isDeleted()) {
            close(step, job, outcome, terminated(job, outcome) + kept, actor);
            return true;
        }
        switch (ended.cause()) {
            case EXITED, STOPPED ->
                finish(step, job, outcome, (ended.exitStatus() == 0 ? "finished" : "failed") + detail, actor);
            case EXCEEDED ->
                finish(
                        step,
                        job,
                        outcome,
                        "exceeded resource " + ExitStatus.exceededResource(ended.exitStatus()) + detail,
                        actor);
            case INTERRUPTED -> interrupted(step, job, outcome, "it was interrupted on " + node + detail, actor);
            case ABORTED -> finish(step, job, outcome, "was aborted on " + node + detail, actor);
            case REFUSED, NOT_STAGED, NOT_STARTED, NODE_FAULT, DECLINED -> {
                if (ended.cause() == FromMom.Cause.REFUSED && StartRetry.isRefusedByAll(step, job, failed)) {
                    finish(step, job, outcome, "was aborted on " + node + detail, actor);
                } else {
                    StartRetry.requeue(
                            step, job, failed, ended.cause(), outcome, "it could not start on " + node + detail, actor);
                }
            }
        }
        return true;
    }

    /** Gives up a run whose end no mom will report. */
    public static void lost(Step step, Job job, String why) {
        lost(step, job, step.now(), why);
    }

    /** The same for a run that counts only until an earlier time. */
    public static void lost(Step step, Job job, long until, String why) {
        long at = Math.min(
                step.now(), Math.max(until, job.activeRun().orElseThrow().startedAt()));
        Outcome outcome = new Outcome(
                at, ExitStatus.NODE_FAILED, usageUntil(at, job), job.deletedBy().orElse(null));
        charge(step, job, outcome, false);
        interrupted(step, job, outcome, why, Entry.SERVER);
    }

    /** Ends a job on the server's own account. One that is running gets its kill_delay. */
    public static void cutShort(Step step, Job job, String why) {
        cutShort(step, job, step.site().user() + "@" + step.site().host(), why);
    }

    static void cutShort(Step step, Job job, String by, String why) {
        Job told = job.withComment(why);
        if (job.activeRun().isEmpty()) {
            finish(step, told, deletedOffNodes(step, job, by), "", Entry.SERVER);
        } else {
            step.put(
                    told.in(new JobState.Exiting(job.activeRun().orElseThrow(), by, false), step.now()),
                    Action.STOPPING,
                    Entry.SERVER);
        }
    }

    /** Queues a job again at once. Its mom kills the run on hearing that it is forgotten. */
    static void requeueNow(Step step, Job job, String comment, String actor) {
        Outcome outcome = new Outcome(step.now(), ExitStatus.KILLED, usageUntil(step.now(), job), null);
        charge(step, job, outcome, false);
        requeue(step, job, outcome, comment, actor);
    }

    /** Finishes a job at once. If it is running, its mom kills it on hearing that it is forgotten. */
    static void delete(Step step, Job job, String by) {
        Outcome outcome = job.activeRun().isEmpty()
                ? deletedOffNodes(step, job, by)
                : new Outcome(step.now(), ExitStatus.KILLED, usageUntil(step.now(), job), by);
        job.activeRun().ifPresent(run -> charge(step, job, outcome, false));
        finish(step, job.withComment(null), outcome, "", by);
    }

    /** Ends a job that its dependencies will never let start. */
    static void drop(Step step, Job job, String why) {
        finish(step, job, new Outcome(step.now(), null, Usage.NONE, null), "was removed because " + why, Entry.SERVER);
    }

    private static Outcome deletedOffNodes(Step step, Job job, String by) {
        return job.state() instanceof JobState.Begun begun
                ? new Outcome(step.now(), begun.own().exitStatus(), begun.own().usage(), by)
                : new Outcome(step.now(), null, Usage.NONE, by);
    }

    private static void charge(Step step, Job job, Outcome outcome, boolean completed) {
        SortedMap<String, Double> waived = RunEnd.waivedWaitSeconds(step.state(), job, outcome);
        if (!waived.isEmpty()) {
            // The run's row in history is made from the stored job, which the caller's copy may be ahead of.
            Job stored = step.state().job(job.id()).orElseThrow();
            step.put(
                    stored.withRun(stored.activeRun().orElseThrow().withWaivedWaits(waived)),
                    Action.ADVANCED,
                    Entry.SERVER);
        }
        RunEnd.changes(step.state(), job, outcome, completed, step.now())
                .forEach(change -> step.change(change, Action.CHARGED, Entry.SERVER));
    }

    private static void interrupted(Step step, Job job, Outcome outcome, String why, String actor) {
        if (job.spec().rerunnable() && outcome.deletedBy() == null) {
            requeue(step, job, outcome, "requeued because " + why, actor);
        } else {
            finish(step, job, outcome, "failed because " + why, actor);
        }
    }

    private static void requeue(Step step, Job job, Outcome outcome, String comment, String actor) {
        step.requeue(job.withFailedStarts(FailedStarts.NONE).pending(step.now()).withComment(comment), outcome, actor);
    }

    private static void finish(Step step, Job job, Outcome outcome, String how, String actor) {

        close(step, job, outcome, outcome.deletedBy() == null ? how : terminated(job, outcome), actor);
    }

    private static String terminated(Job job, Outcome outcome) {
        return "terminated by " + outcome.deletedBy() + because(job);
    }

    private static void close(Step step, Job job, Outcome outcome, String comment, String actor) {
        Closing.close(step, job.withFailedStarts(FailedStarts.NONE).withComment(comment), outcome, actor);
    }

    private static String because(Job job) {
        return job.comment() == null ? "" : " because it was " + job.comment();
    }

    private static Usage usageUntil(long time, Job job) {
        return job.activeRun()
                .map(run -> new Usage(run.secondsRun(time), 0, 0, 0))
                .orElse(Usage.NONE);
    }
}
