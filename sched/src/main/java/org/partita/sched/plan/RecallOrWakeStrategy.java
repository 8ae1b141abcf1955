package org.partita.sched.plan;

import org.partita.core.fit.ReasonCode;
import org.partita.sched.order.Candidate;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Books a job for the next second, if all it needs is that guests leave or nodes power on. It is the booking that has
 * them recalled or woken.
 */
final class RecallOrWakeStrategy implements StartStrategy {
    private final TentativePlan plan;
    private final WaitReasonCollector waitReasons;
    private final long nextSecond;
    private final boolean hasGuests;
    private final boolean hasPoweredOffNodes;

    RecallOrWakeStrategy(PassContext context, TentativePlan plan, WaitReasonCollector waitReasons) {
        this.plan = plan;
        this.waitReasons = waitReasons;
        nextSecond = context.now() + 1;
        hasGuests = !context.guests().isEmpty();
        hasPoweredOffNodes = context.timeline().nodeIndex().hasPoweredOffNodes();
    }

    @Override
    public Outcome tryToStart(Candidate candidate) {
        JobRequirements requirements = candidate.requirements();
        ResourceDemand demand = requirements.demand();
        boolean applies =
                hasPoweredOffNodes || (hasGuests && requirements.reservation().isEmpty());
        if (!applies || !plan.isWithinHours(requirements) || !demand.fitsPools(TimeWindow.PRESENT)) {
            return Outcome.NOT_STARTED;
        }
        TimeWindow run = new TimeWindow(
                nextSecond,
                nextSecond + plan.reservationSafeDuration(requirements).seconds());
        TimeWindow contested = new TimeWindow(nextSecond, Math.max(nextSecond, plan.lastStartBefore(run.until())) + 1);
        NodeAssignment found = demand.fitsPools(contested)
                ? plan.finder(contested).findLeastDisruptive(demand).orElse(null)
                : null;
        if (found == null || !found.claims().needsRecallOrWake()) {
            return Outcome.NOT_STARTED;
        }
        plan.book(candidate, new EarliestFit.TimeSlot(run, true, found));
        boolean wakes = found.claims().poweredOffSlots().findAny().isPresent();
        waitReasons.startingShortly(candidate, wakes ? ReasonCode.AWAITS_WAKING : ReasonCode.AWAITS_GUESTS);
        return Outcome.STARTS_SHORTLY;
    }
}
