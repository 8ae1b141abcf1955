package org.partita.server.machine.job;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.fit.ResumeCheck;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Does for started jobs what no scheduler can: suspends those that a reservation needs out of its way, and resumes those
 * that have no scheduler to do so. Replies whether there may be more.
 */
public record KeepRunClaims() implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        ClusterState state = step.state();
        if (state.serverTally().inState('S') == 0 && !RunClaim.anyIsOwedRoom(state)) {
            return false;
        }
        int changed = 0;
        for (Job job : state.activeJobs().stream().filter(RunClaim::wasDelayed).toList()) {
            Run run = job.activeRun().orElseThrow();
            if (job.state().letter() == 'R' && RunClaim.stepsAside(state, job, step.now())) {
                Run suspended = run.suspended(step.now(), state.server().keptOnSuspend(run));
                step.put(
                        job.in(new JobState.Running(suspended), step.now())
                                .withComment("suspended while a reservation needs its nodes"),
                        Action.SUSPENDED,
                        Entry.SERVER);
                changed++;
            } else if (job.awaitsRoom()
                    && isUnattended(state, job)
                    && ResumeCheck.check(state, job, step.now()).isEmpty()) {
                resume(step, job);
                changed++;
            }
            if (changed == JobControl.MOST_JOBS) {
                return true;
            }
        }
        return false;
    }

    /** Resumes other schedulers' jobs that can go on, before a scheduler's starts take their places under a limit that they share. */
    static void resumeAheadOf(Step step, String sched, List<FromSched.Start> starts) {
        ClusterState state = step.state();
        if (state.jobsAwaitingResumption().isEmpty() || !state.quotas().spansPartitions(Family.RUN)) {
            return;
        }
        Set<Quota> wanted = starts.stream()
                .flatMap(start -> state.jobOrSubjob(start.job()).filter(Job::isPending).stream())
                .flatMap(job -> state.quotas().of(Family.RUN, job).stream())
                .collect(Collectors.toSet());
        for (Job job : List.copyOf(state.jobsAwaitingResumption())) {
            if (state.schedOf(state.queueOf(job))
                            .filter(other ->
                                    other.isScheduling() && !other.name().equals(sched))
                            .isPresent()
                    && state.quotas().of(Family.RUN, job).stream().anyMatch(wanted::contains)
                    && ResumeCheck.check(state, job, step.now()).isEmpty()) {
                resume(step, job);
            }
        }
    }

    private static void resume(Step step, Job job) {
        Run resumed = job.activeRun().orElseThrow().resumed(step.now());
        step.put(job.in(new JobState.Running(resumed), step.now()).withComment(null), Action.RESUMED, Entry.SERVER);
    }

    /** Scheduling is turned off to start nothing new, which is no reason to keep a job from the end of its wait. */
    private static boolean isUnattended(ClusterState state, Job job) {
        return state.schedOf(state.queueOf(job))
                        .map(sched -> !sched.isScheduling() && job.waitPhase() == Run.Wait.OVER)
                        .orElseGet(() -> !state.server().automation().startsSchedulers())
                || RunClaim.isBeyondItsScheduler(state, job);
    }
}
