package org.partita.sched.view;

import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.core.reservation.Reservation;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.Demand;
import org.partita.sched.policy.Almanac;
import org.partita.sched.policy.Hours;
import org.partita.sched.timeline.Length;

/**
 * What each job of a class asks for, in the planner's terms.
 *
 * @param ownDepth its queue's backfill_depth
 * @param never why it could not start however much were free
 * @param resumes where a suspended job goes on
 * @param borrowing its demand with the nodes of other partitions too, if it may borrow and they could hold it
 * @param reservation the one whose queue it is in
 */
public record Ask(
        Queue queue,
        long queuePriority,
        Optional<Long> ownDepth,
        Hours hours,
        Demand demand,
        Length length,
        Optional<Reason> never,
        Optional<Assignment> resumes,
        Optional<Demand> borrowing,
        Optional<Reservation> reservation) {

    /** How it asks when its own nodes cannot serve. */
    public Optional<Ask> onLoan() {
        return borrowing.map(wider -> new Ask(
                queue, queuePriority, ownDepth, hours, wider, length, never, resumes, Optional.empty(), reservation));
    }

    /** How it asks when an operator runs it: at any hour, past any run limit, and on its own nodes. */
    public Ask outOfTurn() {
        return new Ask(
                queue,
                queuePriority,
                ownDepth,
                Almanac.anyTime(),
                demand.withoutLimits(),
                length,
                never,
                resumes,
                Optional.empty(),
                reservation);
    }

    /** When its reservation ends it; Long.MAX_VALUE if it has none. */
    public long cutOff() {
        return reservation.isEmpty()
                ? Long.MAX_VALUE
                : reservation.get().timetable().first().end();
    }
}
