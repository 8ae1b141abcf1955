package org.partita.sched.plan;

import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.JobRanking;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.timeline.PlannedDuration;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/** Upholds the {@link RunClaim} of suspended jobs during one pass, including the jobs that the pass itself suspends. */
final class SuspendedJobPlanner {
    private final PassContext context;
    private final TentativePlan plan;
    private final JobRanking ranking;
    private final PriorityQueue<Candidate> victims = new PriorityQueue<>(Comparator.comparing(Candidate::level));

    SuspendedJobPlanner(PassContext context, TentativePlan plan, JobRanking ranking) {
        this.context = context;
        this.plan = plan;
        this.ranking = ranking;
    }

    /** Registers a running job that the pass has just suspended. */
    void addVictim(Job job) {
        if (context.policy().preemption().booksSuspended()) {
            Run run = job.activeRun().orElseThrow();
            Job victim = job.withRun(
                    run.suspended(context.now(), context.state().server().keptOnSuspend(run)));
            JobClassQueue.ofSingleJob(victim, context.resolver()::resolve)
                    .filter(classQueue ->
                            classQueue.requirements().neverReason().isEmpty())
                    .ifPresent(classQueue -> victims.add(ranking.candidateFor(classQueue, victim)));
        }
    }

    /** Returns whether a blocked job is a suspended one that must be booked regardless of backfill_depth. */
    boolean mustReserveResources(Candidate candidate) {
        return candidate.requirements().resumeAssignment().isPresent()
                && (candidate.job().waitPhase() == Run.WaitPhase.OVER
                        || context.policy().preemption().booksSuspended());
    }

    /**
     * Books the victims that would have been considered before this candidate if they had been suspended when the pass
     * began.
     */
    void bookVictimsBefore(Candidate candidate) {
        while (!victims.isEmpty()
                && !candidate.level().isAbove(victims.element().level())) {
            reserveResources(victims.remove());
        }
    }

    /**
     * Books a suspended job for the first moment at which it fits, ignoring what is planned for later. Where no such
     * moment can be used, as on an offline node or among a reservation's jobs, its resources are blocked for other jobs
     * from now on.
     */
    void reserveResources(Candidate candidate) {
        JobRequirements requirements = candidate.requirements();
        NodeAssignment ownNodes = requirements.resumeAssignment().orElseThrow();
        Optional<EarliestFit.TimeSlot> first = requirements.reservation().isPresent()
                        || RunClaim.hasPriorityOverReservation(context.state(), candidate.job(), context.now())
                ? Optional.empty()
                : EarliestFit.after(
                        context.now(),
                        context.timeline(),
                        requirements.demand(),
                        PlannedDuration.exactly(1),
                        requirements.hours());
        if (first.isPresent()) {
            long from = first.get().window().from();
            TimeWindow window = new TimeWindow(
                    from, from + plan.reservationSafeDuration(requirements).seconds());
            plan.book(candidate, new EarliestFit.TimeSlot(window, first.get().startIsKnown(), ownNodes));
        } else if (plan.areNodesUp(ownNodes)
                && !RunClaim.mustYieldToReservation(context.state(), candidate.job(), context.now())) {
            PlannedDuration duration = requirements.duration();
            TimeWindow window = TimeWindow.fromNowUntil(context.now() + duration.seconds());
            plan.replace(null, new TimelineSpan(candidate.job().id(), window, duration.isKnown(), ownNodes.claims()));
        }
    }
}
