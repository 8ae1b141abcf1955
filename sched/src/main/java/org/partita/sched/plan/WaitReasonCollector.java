package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.rule.OwnerLimits;
import org.partita.core.wire.FromSched;
import org.partita.sched.explain.BlockedJobExplainer;
import org.partita.sched.order.Candidate;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Collects the reason of each job class that a pass leaves waiting. Classes that wait for resources are explained at
 * the end of the pass, once for all that are alike, so that the numbers include every job that the pass started.
 */
final class WaitReasonCollector {
    private record CacheKey(ResourceDemand demand, TimeWindow window) {}

    /** Each estimate costs a search of the timeline. */
    private static final int MAX_ARRAYS_ESTIMATED = 20;

    private final PassContext context;
    private final TentativePlan plan;
    private final Map<JobClassQueue, Reason> reasonsByClass = new HashMap<>();
    private final Set<JobClassQueue> lackingResources = new HashSet<>();
    private final Map<JobClassQueue, Candidate> arraysAtLimit = new HashMap<>();
    private final Map<Long, Reason> topJobReasons = new HashMap<>();

    WaitReasonCollector(PassContext context, TentativePlan plan) {
        this.context = context;
        this.plan = plan;
    }

    void setReason(JobClassQueue classQueue, Reason reason) {
        reasonsByClass.put(classQueue, reason);
    }

    void setReason(Candidate candidate, Reason reason) {
        setReason(candidate.classQueue(), reason);
        if (reason instanceof Reason.ArrayFull && arraysAtLimit.size() < MAX_ARRAYS_ESTIMATED) {
            arraysAtLimit.put(candidate.classQueue(), candidate);
        }
    }

    void lackingResources(Candidate candidate) {
        lackingResources.add(candidate.classQueue());
    }

    /** Records a job that is booked to start shortly, once victims or guests have left or nodes are powered on. */
    void startingShortly(Candidate candidate, ReasonCode others) {
        lackingResources(candidate);
        topJobReasons.put(candidate.job().id(), others.reason());
    }

    /** Records a job that its budget keeps off some nodes, which may well be idle. */
    void lackingAffordableNodes(Candidate candidate, Reason shortfall) {
        setReason(candidate.classQueue(), shortfall);
        topJobReasons.put(candidate.job().id(), shortfall);
    }

    PassResult buildResult(boolean finished, int jobsConsidered, LendingDecision lending) {
        Function<JobRequirements, Reason> obstacleOf = blockedJobExplainer();
        List<FromSched.ClassReason> reasons = new ArrayList<>();
        for (JobClassQueue classQueue : context.classQueues()) {
            Reason reason = reasonsByClass.get(classQueue);
            if (reason != null || lackingResources.contains(classQueue)) {
                reasons.add(new FromSched.ClassReason(
                        classQueue.jobClass(),
                        reason == null ? obstacleOf.apply(classQueue.requirements()) : reason,
                        OwnerLimits.isCauseOf(reason) || OwnerLimits.isBlocked(context.state(), classQueue.first()),
                        reason == null ? null : estimate(classQueue, reason)));
            }
        }
        List<FromSched.TopJob> topJobs = plan.booked().stream()
                .map(booking -> topJob(
                        booking,
                        Optional.ofNullable(topJobReasons.get(
                                        booking.candidate().job().id()))
                                .orElseGet(() ->
                                        obstacleOf.apply(booking.candidate().requirements()))))
                .toList();
        return new PassResult(
                List.copyOf(plan.starts()),
                topJobs,
                reasons,
                finished,
                Math.min(context.stableUntil(), lending.stableUntil()),
                jobsConsidered,
                context.waitingCount(),
                lending);
    }

    Function<JobRequirements, Reason> blockedJobExplainer() {
        List<Long> topJobs = plan.booked().stream()
                .map(booking -> booking.candidate().job().id())
                .toList();
        BlockedJobExplainer explainer = new BlockedJobExplainer(
                context.timeline().nodeIndex().dimensions(), plan.finder(TimeWindow.PRESENT), topJobs);
        Map<CacheKey, Reason> known = new HashMap<>();
        return requirements -> !plan.isWithinHours(requirements)
                ? requirements.hours().boundaryAfter(context.now()).reason()
                : known.computeIfAbsent(
                        new CacheKey(
                                requirements.demand(), plan.conflictWindow(plan.reservationSafeDuration(requirements))),
                        cacheKey -> explainer.explain(cacheKey.demand(), cacheKey.window()));
    }

    /**
     * Estimates when the next subjob of an array at its max_run_subjobs will start, around all that the pass has
     * planned. Nothing is booked for it.
     */
    private FromSched.@Nullable TopJob estimate(JobClassQueue classQueue, Reason reason) {
        return Optional.ofNullable(arraysAtLimit.get(classQueue))
                .flatMap(candidate -> plan.earliestSlot(candidate, false)
                        .map(timeSlot -> topJob(new TentativePlan.Booking(candidate, timeSlot), reason)))
                .orElse(null);
    }

    private FromSched.TopJob topJob(TentativePlan.Booking booking, Reason reason) {
        EarliestFit.TimeSlot timeSlot = booking.timeSlot();
        Long startsAt = timeSlot.startIsKnown() ? context.expectedStart(timeSlot) : null;
        return new FromSched.TopJob(
                booking.candidate().job().id(),
                reason,
                startsAt,
                timeSlot.assignment().placement());
    }
}
