package org.partita.core.proposal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ResumeCheck;
import org.partita.core.fit.Scheduled;
import org.partita.core.fit.StartCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;

/**
 * Rules on one scheduler's starts, and changes nothing.
 *
 * @param host the server's, by which a preempted job is said to be ended
 * @param isOffered whether a node's scheduler offers it to other partitions
 */
public record Judge(ClusterState state, String sched, String host, Predicate<String> isOffered, long now) {
    public Ruling ruleOn(FromSched.Start start) {
        Sched proposer = state.sched(sched).filter(Sched::isScheduling).orElse(null);
        if (proposer == null) {
            return new Ruling.Refused(new Reason.SchedulingOff(sched));
        }
        Job waiting = state.jobOrSubjob(start.job())
                .filter(Job::awaitsRoom)
                .filter(job -> proposer.serves(state.queueOf(job)))
                .orElse(null);
        if (waiting == null) {
            return new Ruling.Refused(Obstacle.NOT_QUEUED.reason());
        }
        Job job = waiting.isPending() ? fitted(waiting, start.walltime()).orElse(null) : waiting;
        if (job == null) {
            return new Ruling.Refused(Obstacle.WRONG_WALLTIME.reason());
        }
        Preemption preemption = new Preemption(state, proposer, job, start.victims(), now);
        if (!preemption.isAllowed()) {
            return new Ruling.Refused(Obstacle.WRONG_VICTIM.reason());
        }
        StartCheck.Result result = state.supposing(preemption.outcome(), () -> check(job, start.nodes()));
        if (result instanceof StartCheck.Refused refused) {
            return new Ruling.Refused(refused.reason());
        }
        Placement placement = ((StartCheck.Fits) result).placement();
        for (Placement.Part part : placement.borrowed()) {
            if (!isOffered.test(part.node())) {
                return new Ruling.Refused(new Reason.NodeUnusable(part.node()));
            }
        }
        List<Job> changed = new ArrayList<>(preemption.makingRoom("Scheduler@" + host));
        if (preemption.isImmediate()) {
            changed.addAll(starting(job, placement, proposer));
        }
        return new Ruling.Granted(changed);
    }

    /** The job with the walltime that the scheduler chose, if it may have that one. */
    public static Optional<Job> fitted(Job job, @Nullable Long walltime) {
        Request request = job.request();
        if (!request.shrinksToFit()) {
            return walltime == null ? Optional.of(job) : Optional.empty();
        }
        return Optional.ofNullable(walltime)
                .filter(seconds ->
                        seconds >= request.seconds(BuiltIn.MIN_WALLTIME).orElseThrow())
                .filter(seconds ->
                        seconds <= request.seconds(BuiltIn.MAX_WALLTIME).orElse(seconds))
                .map(seconds -> job.withRequest(request.withWalltime(seconds)));
    }

    private StartCheck.Result check(Job job, List<String> nodes) {
        return job.activeRun()
                .map(run -> ResumeCheck.check(state, job, now)
                        .<StartCheck.Result>map(StartCheck.Refused::new)
                        .orElse(new StartCheck.Fits(run.placement())))
                .orElseGet(() -> StartCheck.check(state, job, nodes, now));
    }

    /** The job once it has started, or resumed, there, and then its array if it is a new subjob. */
    public List<Job> starting(Job job, Placement placement, Sched proposer) {
        Job running = running(job, placement, proposer);
        return state.job(job.id()).isPresent()
                ? List.of(running)
                : List.of(
                        running,
                        state.job(JobIds.numberOf(job.id())).orElseThrow().afterStartOf(JobIds.indexOf(job.id()), now));
    }

    private Job running(Job job, Placement placement, Sched proposer) {
        if (job.state() instanceof JobState.Queued queued) {
            Resources pooled = PoolFit.pooled(state.catalog(), Scheduled.request(state, job));
            return job.started(new Run(placement, pooled, proposer.tree(), queued.eligibleAt(), now));
        }
        Run resumed = job.activeRun().orElseThrow().resumed(now);
        return job.in(new JobState.Running(resumed), now).withComment(null);
    }
}
