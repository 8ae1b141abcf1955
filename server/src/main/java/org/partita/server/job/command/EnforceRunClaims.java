package org.partita.server.job.command;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.rule.ResumeCheck;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Lets started jobs finish where no scheduler can see to it. It suspends the jobs whose nodes a reservation needs, and
 * resumes those that have no scheduler to resume them. Replies whether there may be more.
 */
public record EnforceRunClaims() implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        if (state.serverTotals().inState('S') == 0 && !RunClaim.isAnyReservationOwedRoom(state)) {
            return false;
        }
        int changed = 0;
        for (Job job :
                state.activeJobs().stream().filter(RunClaim::wasEverSuspended).toList()) {
            Run run = job.activeRun().orElseThrow();
            if (job.state().letter() == 'R' && RunClaim.mustYieldToReservation(state, job, transaction.now())) {
                Run suspended = run.suspended(transaction.now(), state.server().keptOnSuspend(run));
                transaction.put(
                        job.withState(new JobState.Running(suspended), transaction.now())
                                .withComment("suspended while a reservation needs its nodes"),
                        ChangeAction.SUSPENDED,
                        Actor.SERVER);
                changed++;
            } else if (job.needsScheduling()
                    && hasNoSchedulerToResume(state, job)
                    && ResumeCheck.check(state, job, transaction.now()).isEmpty()) {
                resume(transaction, job);
                changed++;
            }
            if (changed == JobControl.MAX_BATCH_JOBS) {
                return true;
            }
        }
        return false;
    }

    /**
     * Resumes other schedulers' suspended jobs where possible, before this scheduler's starts can use up a run limit
     * that they share.
     */
    static void resumeAheadOf(Transaction transaction, String sched, List<FromSched.Start> starts) {
        ClusterState state = transaction.state();
        if (state.jobsAwaitingResumption().isEmpty() || !state.quotas().spansPartitions(LimitKind.RUN)) {
            return;
        }
        Set<Quota> wanted = starts.stream()
                .flatMap(start -> state.jobOrSubjob(start.job()).filter(Job::isPending).stream())
                .flatMap(job -> state.quotas().applyingTo(LimitKind.RUN, job).stream())
                .collect(Collectors.toSet());
        for (Job job : List.copyOf(state.jobsAwaitingResumption())) {
            if (state.schedOf(state.queueOf(job))
                            .filter(other ->
                                    other.isScheduling() && !other.name().equals(sched))
                            .isPresent()
                    && state.quotas().applyingTo(LimitKind.RUN, job).stream().anyMatch(wanted::contains)
                    && ResumeCheck.check(state, job, transaction.now()).isEmpty()) {
                resume(transaction, job);
            }
        }
    }

    private static void resume(Transaction transaction, Job job) {
        Run resumed = job.activeRun().orElseThrow().resumed(transaction.now());
        transaction.put(
                job.withState(new JobState.Running(resumed), transaction.now()).withComment(null),
                ChangeAction.RESUMED,
                Actor.SERVER);
    }

    /** Turning scheduling off only stops new starts, so a job whose wait is over is still resumed. */
    private static boolean hasNoSchedulerToResume(ClusterState state, Job job) {
        return state.schedOf(state.queueOf(job))
                        .map(sched -> !sched.isScheduling() && job.waitPhase() == Run.WaitPhase.OVER)
                        .orElseGet(() -> !state.server().automationSettings().isAutoSchedEnabled())
                || RunClaim.isUnschedulable(state, job);
    }
}
