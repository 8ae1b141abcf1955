package org.partita.server.machine.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.StartCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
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
        Job job = state.job(start.job()).orElse(null);
        if (job == null
                || !(job.state() instanceof JobState.Queued queued)
                || !proposer.partitions().contains(state.queueOf(job).partition())) {
            return Optional.of(Obstacle.NOT_QUEUED.reason());
        }
        StartCheck.Result result = StartCheck.check(state, job, start.nodes());
        if (result instanceof StartCheck.Refused refused) {
            return Optional.of(refused.reason());
        }
        Resources pooled = PoolFit.pooled(state.catalog(), job.request());
        Run run = new Run(((StartCheck.Fits) result).placement(), pooled, sched, queued.eligibleAt(), step.now());
        step.put(job.started(run), Action.STARTED, "sched " + sched);
        return Optional.empty();
    }
}
