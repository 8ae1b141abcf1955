package org.partita.server.machine.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ResumeCheck;
import org.partita.core.fit.Scheduled;
import org.partita.core.fit.StartCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Rules on a scheduler's proposal, and replies with the starts that it refuses. */
public record StartJobs(String sched, List<FromSched.Start> starts) implements Command<List<ToSched.Refused>> {
    @Override
    public List<ToSched.Refused> decide(Step step) {
        if (starts.size() > FromSched.Proposal.MOST_STARTS) {
            throw ErrorCode.TOO_LARGE.about("starts in a proposal may be at most " + FromSched.Proposal.MOST_STARTS);
        }
        List<ToSched.Refused> refused = new ArrayList<>();
        for (FromSched.Start start : starts) {
            start(step, start).ifPresent(reason -> refused.add(new ToSched.Refused(start.job(), reason)));
        }
        return refused;
    }

    private Optional<Reason> start(Step step, FromSched.Start start) {
        ClusterState state = step.state();
        Sched proposer = state.sched(sched).filter(Sched::isScheduling).orElse(null);
        if (proposer == null) {
            return Optional.of(new Reason.SchedulingOff(sched));
        }
        Job waiting = state.job(start.job())
                .filter(Job::awaitsRoom)
                .filter(job -> proposer.serves(state.queueOf(job)))
                .orElse(null);
        if (waiting == null) {
            return Optional.of(Obstacle.NOT_QUEUED.reason());
        }
        Job job = waiting.isPending() ? fitted(waiting, start.walltime()).orElse(null) : waiting;
        if (job == null) {
            return Optional.of(Obstacle.WRONG_WALLTIME.reason());
        }
        Preemption preemption = new Preemption(step, proposer, job, start.victims());
        if (!preemption.isAllowed()) {
            return Optional.of(Obstacle.WRONG_VICTIM.reason());
        }
        StartCheck.Result result = state.supposing(preemption.outcome(), () -> check(state, job, start.nodes()));
        if (result instanceof StartCheck.Refused refused) {
            return Optional.of(refused.reason());
        }
        if (preemption.makeRoom()) {
            run(step, job, ((StartCheck.Fits) result).placement());
        }
        return Optional.empty();
    }

    /** The job with the walltime that the scheduler chose, if it may have that one. */
    private static Optional<Job> fitted(Job job, @Nullable Long walltime) {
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

    private static StartCheck.Result check(ClusterState state, Job job, List<String> nodes) {
        return job.activeRun()
                .map(run -> ResumeCheck.check(state, job)
                        .<StartCheck.Result>map(StartCheck.Refused::new)
                        .orElse(new StartCheck.Fits(run.placement())))
                .orElseGet(() -> StartCheck.check(state, job, nodes));
    }

    private void run(Step step, Job job, Placement placement) {
        String actor = "sched " + sched;
        if (job.state() instanceof JobState.Queued queued) {
            Resources pooled = PoolFit.pooled(step.state().catalog(), Scheduled.request(step.state(), job));
            step.put(
                    job.started(new Run(placement, pooled, sched, queued.eligibleAt(), step.now())),
                    Action.STARTED,
                    actor);
        } else {
            Run resumed = job.activeRun().orElseThrow().resumed(step.now());
            step.put(job.in(new JobState.Running(resumed), step.now()).withComment(null), Action.RESUMED, actor);
        }
    }
}
