package org.partita.server.job.status;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.job.command.RoutingQueueResolver;
import org.partita.server.link.PublishedPlan;

/**
 * Builds a job's comment, which says why it waits or how it ran. Comments are computed on demand, so they are never out
 * of date.
 */
public final class JobComments {
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ofPattern("EEE MMM dd 'at' HH:mm", Locale.ROOT);

    private final Function<String, Optional<PublishedPlan>> plans;
    private final ZoneId zone;

    /** The function returns the latest plan of a scheduler, if it is connected. */
    public JobComments(Function<String, Optional<PublishedPlan>> plans, ZoneId zone) {
        this.plans = plans;
        this.zone = zone;
    }

    public String comment(ClusterState view, Job job) {
        String progress = job.spec()
                .options()
                .find(JobAttributes.COMMENT)
                .map(given -> job.comment() == null ? given : given + "; " + job.comment())
                .orElseGet(() -> progressComment(view, job));
        StringBuilder comment = new StringBuilder(progress);
        job.undelivered().stream()
                .filter(where -> !progress.contains(where))
                .forEach(where ->
                        comment.append(job.isArray() ? "; " : "; earlier: ").append(where));
        if (job.undelivered().size() == Job.MAX_UNDELIVERED) {
            comment.append("; there may be more undelivered files");
        }
        return comment.toString();
    }

    private static String whyWaitCountsAsWalltime(ClusterState view, Job job) {
        return job.activeRun()
                .map(Run::waits)
                .map(WaitMeter::timedSince)
                .flatMap(since -> view.budgets().accountExhaustedByWait(job, since))
                .map(budgetAccount -> "other jobs with nothing left in budget "
                        + budgetAccount.budget().name())
                .orElse("jobs of which none is running or free to start");
    }

    private String progressComment(ClusterState view, Job job) {
        if (job.array() != null && job.array().beganAt() != null) {
            String ending = job.outcome()
                    .map(outcome -> outcome.deletedBy() != null
                            ? " and terminated"
                            : outcome.isSuccess() ? " and finished" : " and failed")
                    .orElse(job.state() instanceof JobState.Held && job.comment() != null ? "; " + job.comment() : "");
            return "Job Array Began at " + formatTime(job.array().beganAt()) + ending;
        }
        if (job.isPending() || job.needsScheduling()) {
            return waitingComment(job, reason(view, job));
        }
        String ran = job.lastRun()
                .map(run -> "Job run at "
                        + formatTime(run.startedAt()) + " on "
                        + run.placement().execVnode())
                .orElse("Job did not run");
        Optional<String> downNode = downNodeOf(view, job);
        if (downNode.isPresent()) {
            return ran + (job.comment() == null ? "" : " and " + job.comment()) + "; node " + downNode.get()
                    + " is down";
        }
        int members = view.childIndex().childrenOf(job.id()).size();
        if (job.waitPhase() == Run.WaitPhase.WAITING && job.comment() == null) {
            return ran
                    + (job.activeRun().orElseThrow().countsWalltimeWhileWaiting()
                            ? " and waits for " + whyWaitCountsAsWalltime(view, job) + ", so its walltime runs"
                            : " and waits for other jobs, having given back its CPUs");
        }
        if (job.state() instanceof JobState.AwaitingChildren) {
            return ran + " and " + job.comment() + "; " + members + (members == 1 ? " child has" : " children have")
                    + " yet to finish";
        }
        return job.comment() == null ? ran : ran + " and " + job.comment();
    }

    /** Returns one of the job's nodes whose mom is down, if there is any. */
    public static Optional<String> downNodeOf(ClusterState view, Job job) {
        return job.activeRun().stream()
                .flatMap(run -> run.placement().moms().stream())
                .filter(mom -> view.node(mom).filter(node -> !node.up()).isPresent())
                .findFirst();
    }

    Optional<FromSched.TopJob> estimate(ClusterState view, Job job) {
        return job.needsScheduling() ? plan(view, job).flatMap(plan -> plan.topJob(job)) : Optional.empty();
    }

    /** Returns the reason, if any, that keeps the scheduler from considering a waiting job at all. */
    public Optional<Reason> serverSideReason(ClusterState view, Job job) {
        if (view.queueOf(job).is(Queue.Type.ROUTE)) {
            return Optional.of(RoutingQueueResolver.reason(view, job));
        }
        if (job.state() instanceof JobState.Held) {
            return Optional.of(Reason.forHeldJob(view, job));
        }
        if (job.state() instanceof JobState.Waiting) {
            return Optional.of(ReasonCode.START_TIME_AHEAD.reason());
        }
        Queue queue = view.queueOf(job);
        if (!queue.isStarted() && job.isPending()) {
            return Optional.of(ReasonCode.QUEUE_STOPPED.reason());
        }
        Sched sched = view.schedOf(queue).orElse(null);
        if (sched == null && !view.server().automationSettings().isAutoSchedEnabled()) {
            return Optional.of(new Reason.NoScheduler(queue.partition()));
        }
        if (!view.hasNodes(queue.partition())
                && LoanFit.whyCannotBorrow(view, job).isPresent()
                && view.reservations().ofQueue(queue.name()).isEmpty()) {
            return Optional.of(new Reason.NoNodes(queue.partition()));
        }
        if (sched == null) {
            return Optional.of(
                    view.defaultSched().isScheduling()
                            ? new Reason.SchedulerOnDemand(queue.partition())
                            : new Reason.SchedulingOff(Sched.DEFAULT));
        }
        if (!sched.isScheduling()) {
            return Optional.of(new Reason.SchedulingOff(sched.name()));
        }
        return plans.apply(sched.name()).isEmpty()
                ? Optional.of(new Reason.SchedulerDown(sched.name()))
                : Optional.empty();
    }

    static String waitingComment(Job job, Reason reason) {
        return job.comment() == null ? reason.comment() : reason.comment() + "; " + job.comment();
    }

    /** Returns why a job waits. The job must be pending or in need of scheduling. */
    public Reason reason(ClusterState view, Job job) {
        return serverSideReason(view, job)
                .or(() -> plan(view, job).flatMap(plan -> plan.reason(job.nextToStart())))
                .orElse(ReasonCode.NOT_YET_CONSIDERED.reason());
    }

    private Optional<PublishedPlan> plan(ClusterState view, Job job) {
        return view.schedOf(view.queueOf(job)).filter(Sched::isScheduling).flatMap(sched -> plans.apply(sched.name()));
    }

    private String formatTime(long time) {
        return TIME_FORMAT.format(Instant.ofEpochSecond(time).atZone(zone));
    }
}
