package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;

/** A job's queue must be started, and the reservation that the queue belongs to must not have ended. */
final class StartedQueueRule implements StartRule {
    @Override
    public Optional<Reason> check(ClusterState state, Job job, long now) {
        Reservation reservation = state.reservations().ofQueue(job.queue()).orElse(null);
        return state.queueOf(job).isStarted()
                        && (reservation == null
                                || now < reservation.timetable().first().end())
                ? Optional.empty()
                : Optional.of(ReasonCode.QUEUE_STOPPED.reason());
    }

    /** An operator may run a job in a stopped queue, but not outside the time of its reservation. */
    @Override
    public boolean appliesToQrun(ClusterState state, Job job) {
        return state.reservations().ofQueue(job.queue()).isPresent();
    }
}
