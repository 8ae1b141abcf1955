package org.partita.sched.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Finds the jobs that would not fit even if every running job had ended, because jobs that wait for other jobs keep
 * their memory. Such a job gets no top-job slot, since its booking would block the very jobs that must run first and so
 * cause a deadlock.
 */
final class WaitingParentCheck {
    private static final TimeWindow ONLY_SUSPENDED_REMAIN =
            new TimeWindow(Timeline.SUSPENDED_UNTIL - 2, Timeline.SUSPENDED_UNTIL - 1);

    private final TentativePlan plan;
    private final boolean applies;
    private final Map<ResourceDemand, Boolean> fitCache = new HashMap<>();

    WaitingParentCheck(PassContext context, TentativePlan plan) {
        this.plan = plan;
        applies = context.state().childIndex().waitingJobs().stream().anyMatch(Job::usesNodeResources);
    }

    Optional<Reason> blockingReason(JobRequirements requirements) {
        return applies && !wouldFit(requirements) ? Optional.of(ReasonCode.HELD_BY_WAITERS.reason()) : Optional.empty();
    }

    /** A preempted job may have lost its memory to the waiting jobs, and it can resume only on its own nodes. */
    private boolean wouldFit(JobRequirements requirements) {
        return requirements
                .resumeAssignment()
                .map(ownNodes -> ownNodes.claims().fitsDuring(ONLY_SUSPENDED_REMAIN))
                .orElseGet(() -> fitCache.computeIfAbsent(
                        requirements.demand(),
                        demand -> demand.fitsPools(ONLY_SUSPENDED_REMAIN)
                                && plan.finder(ONLY_SUSPENDED_REMAIN)
                                        .find(demand)
                                        .isPresent()));
    }
}
