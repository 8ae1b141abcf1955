package org.partita.core.proposal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.rule.ResumeCheck;
import org.partita.core.rule.StartCheck;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;

/**
 * Validates the starts that one scheduler proposes, without changing any state.
 *
 * <p>A start and its preemption victims are checked as one: the job must fit in the state as it would be once the
 * victims have made room. If they are all suspended, the job starts in the same commit. If any has to end, only those
 * are told to, and the job stays queued.
 *
 * @param host the server's host, which is recorded as the one that ended a preempted job
 * @param isOffered whether a node's scheduler offers it to other partitions
 */
public record ProposalValidator(ClusterState state, String sched, String host, Predicate<String> isOffered, long now) {
    public ProposalResult validate(FromSched.Start start) {
        Sched proposer = state.sched(sched).filter(Sched::isScheduling).orElse(null);
        if (proposer == null) {
            return new ProposalResult.Refused(new Reason.SchedulingOff(sched));
        }
        Job waiting = state.jobOrSubjob(start.job())
                .filter(Job::needsScheduling)
                .filter(job -> proposer.serves(state.queueOf(job)))
                .orElse(null);
        if (waiting == null) {
            return new ProposalResult.Refused(ReasonCode.NOT_QUEUED.reason());
        }
        Job job = waiting.isPending()
                ? withChosenWalltime(waiting, start.walltime()).orElse(null)
                : waiting;
        if (job == null) {
            return new ProposalResult.Refused(ReasonCode.WRONG_WALLTIME.reason());
        }
        Preemption preemption = new Preemption(state, proposer, job, start.victims(), now);
        if (!preemption.isAllowed()) {
            return new ProposalResult.Refused(ReasonCode.WRONG_VICTIM.reason());
        }
        StartCheck.Result result = state.whatIf(preemption.finalChanges(), () -> check(job, start.nodes()));
        if (result instanceof StartCheck.Refused refused) {
            return new ProposalResult.Refused(refused.reason());
        }
        Placement placement = ((StartCheck.Fits) result).placement();
        for (Placement.Part part : placement.borrowedParts()) {
            if (!isOffered.test(part.node())) {
                return new ProposalResult.Refused(new Reason.NodeUnusable(part.node()));
            }
        }
        List<Job> changed = new ArrayList<>(preemption.preemptVictims("Scheduler@" + host));
        if (preemption.isImmediate()) {
            changed.addAll(jobsAfterStart(state, job, placement, proposer, now));
        }
        return new ProposalResult.Accepted(changed);
    }

    /**
     * Returns the job with the walltime that the scheduler chose for shrink-to-fit, or empty if that walltime is not
     * allowed.
     */
    public static Optional<Job> withChosenWalltime(Job job, @Nullable Long walltime) {
        ResourceRequest request = job.request();
        if (!request.isShrinkToFit()) {
            return walltime == null ? Optional.of(job) : Optional.empty();
        }
        return Optional.ofNullable(walltime)
                .filter(seconds -> seconds
                        >= request.seconds(BuiltInResources.MIN_WALLTIME).orElseThrow())
                .filter(seconds -> seconds
                        <= request.seconds(BuiltInResources.MAX_WALLTIME).orElse(seconds))
                .map(seconds -> job.withRequest(request.withWalltime(seconds)));
    }

    private StartCheck.Result check(Job job, List<String> nodes) {
        return job.activeRun()
                .map(run -> ResumeCheck.check(state, job, now)
                        .<StartCheck.Result>map(StartCheck.Refused::new)
                        .orElse(new StartCheck.Fits(run.placement())))
                .orElseGet(() -> StartCheck.check(state, job, nodes, now));
    }

    /** Returns the job as started or resumed on the placement, followed by its updated array if it is a new subjob. */
    public static List<Job> jobsAfterStart(ClusterState state, Job job, Placement placement, Sched proposer, long now) {
        if (!(job.state() instanceof JobState.Queued queued)) {
            Run resumed = job.activeRun().orElseThrow().resumed(now);
            return List.of(job.withState(new JobState.Running(resumed), now).withComment(null));
        }
        Resources pooled = PoolFit.pooled(state.catalog(), EffectiveRequest.of(state, job));
        Job running = job.started(new Run(placement, pooled, proposer.fairshareTreeName(), queued.eligibleAt(), now));
        return state.job(job.id()).isPresent()
                ? List.of(running)
                : List.of(
                        running,
                        state.job(JobIds.numberOf(job.id())).orElseThrow().afterStartOf(JobIds.indexOf(job.id()), now));
    }
}
