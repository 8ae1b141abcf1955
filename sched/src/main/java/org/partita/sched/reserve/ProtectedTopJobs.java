package org.partita.sched.reserve;

import java.util.List;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.sched.plan.Planner;
import org.partita.sched.view.PassContext;

/**
 * The top jobs that an ordinary user's reservation must not delay. A reservation that never begins costs nothing, so its owner could
 * otherwise keep long jobs off its nodes for ever, by moving it or booking it anew. A new
 * reservation, or more time for a running one, goes before a job only during that job's first hour in the queue. Any
 * other alteration never does.
 */
final class ProtectedTopJobs {
    private static final long MAX_YIELDING_SECONDS = 3600;

    private ProtectedTopJobs() {}

    static List<Planner.Booking> from(SchedulerQuestion.Reserve question, PassContext passContext) {
        Reservation wanted = question.wanted();
        if (wanted.admittedBy() == null || question.purpose() == SchedulerQuestion.Purpose.REPAIR) {
            return List.of();
        }
        ReservationSpec.Origin origin = wanted.spec().origin();
        return Planner.bookings(passContext).stream()
                .filter(booking ->
                        origin == null || origin.job() != booking.job().id())
                .filter(booking -> passContext
                        .state()
                        .reservations()
                        .ofQueue(booking.job().queue())
                        .isEmpty())
                .filter(booking -> (question.purpose() == SchedulerQuestion.Purpose.MOVE && !wanted.isRunning())
                        || booking.job().queuedSeconds(passContext.now()) >= MAX_YIELDING_SECONDS)
                .toList();
    }
}
