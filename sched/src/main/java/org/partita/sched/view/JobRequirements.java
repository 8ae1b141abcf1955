package org.partita.sched.view;

import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.core.reservation.Reservation;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.policy.PrimeTimeCalendar;
import org.partita.sched.policy.QueueHours;
import org.partita.sched.timeline.PlannedDuration;

/**
 * What each job of a class requires, in the form that the planner uses.
 *
 * @param queueBackfillDepth its queue's backfill_depth, if that is set
 * @param neverReason why it could not start however much were free
 * @param resumeAssignment the nodes on which a suspended job resumes
 * @param borrowingDemand its demand with other partitions' nodes included, if it may borrow and those nodes could hold
 *     it
 * @param reservation the reservation whose queue it is in
 */
public record JobRequirements(
        Queue queue,
        long queuePriority,
        Optional<Long> queueBackfillDepth,
        QueueHours hours,
        ResourceDemand demand,
        PlannedDuration duration,
        Optional<Reason> neverReason,
        Optional<NodeAssignment> resumeAssignment,
        Optional<ResourceDemand> borrowingDemand,
        Optional<Reservation> reservation) {

    /** Returns the requirements to try when the job's own nodes cannot take it, or empty if it cannot borrow. */
    public Optional<JobRequirements> withBorrowedNodes() {
        return borrowingDemand.map(wider -> new JobRequirements(
                queue,
                queuePriority,
                queueBackfillDepth,
                hours,
                wider,
                duration,
                neverReason,
                resumeAssignment,
                Optional.empty(),
                reservation));
    }

    /** Returns the requirements for qrun: at any hour, without run limits, and on the job's own nodes only. */
    public JobRequirements forQrun() {
        return new JobRequirements(
                queue,
                queuePriority,
                queueBackfillDepth,
                PrimeTimeCalendar.anyTime(),
                demand.withoutLimits(),
                duration,
                neverReason,
                resumeAssignment,
                Optional.empty(),
                reservation);
    }

    /** Returns when the job's reservation ends, or Long.MAX_VALUE if it has none. */
    public long reservationEnd() {
        return reservation.isEmpty()
                ? Long.MAX_VALUE
                : reservation.get().timetable().first().end();
    }
}
