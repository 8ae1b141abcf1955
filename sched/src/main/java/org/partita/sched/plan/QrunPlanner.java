package org.partita.sched.plan;

import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.wire.SchedulerReply;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.JobRanking;
import org.partita.sched.order.PreemptionLevel;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Finds nodes for a job that an operator runs with qrun, ignoring its position in the queue, its run limits, and prime
 * and dedicated time. The server then checks the start against the rules that apply to qrun.
 */
public final class QrunPlanner {
    private QrunPlanner() {}

    /** Leaves the pass context unchanged. */
    public static SchedulerReply answer(PassContext context, Job job) {
        JobClassQueue classQueue = JobClassQueue.ofSingleJob(
                        job, waiting -> context.resolver().resolve(waiting).map(JobRequirements::forQrun))
                .orElse(null);
        if (classQueue == null) {
            return new SchedulerReply.Declined(
                    "scheduler " + context.sched().name() + " does not serve queue " + job.queue());
        }
        JobRequirements requirements = classQueue.requirements();
        if (requirements
                .reservation()
                .filter(reservation -> !reservation.isRunning())
                .isPresent()) {
            return new SchedulerReply.NoRoom(ReasonCode.QUEUE_STOPPED.reason(), null);
        }
        JobRanking ranking = new JobRanking(context);
        Candidate candidate = ranking.candidateFor(classQueue, job).withLevel(PreemptionLevel.ABOVE_ALL);
        try (TentativePlan plan = new TentativePlan(context)) {
            Preemptor preemptor = new Preemptor(context, plan, ranking.levels(), victim -> {});
            if (requirements.neverReason().isEmpty()
                    && (plan.start(candidate)
                            || (requirements.reservation().isEmpty() && preemptor.startImmediately(candidate)))) {
                return new SchedulerReply.Room(plan.starts().get(0));
            }
            return new SchedulerReply.NoRoom(
                    requirements
                            .neverReason()
                            .or(() -> context.resolver()
                                    .feasibility()
                                    .whyInfeasible(requirements.queue(), requirements.demand()))
                            .orElseGet(() -> new WaitReasonCollector(context, plan)
                                    .blockedJobExplainer()
                                    .apply(requirements)),
                    null);
        }
    }
}
