package org.partita.server.reservation.command;

import java.util.List;
import org.partita.core.reservation.Reservation;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Starts and ends the reservation occurrences that are due, and replies whether there is more to do. */
public record AdvanceReservations() implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        for (Reservation reservation :
                List.copyOf(transaction.state().reservations().all())) {
            if (ReservationLifecycle.advance(transaction, reservation)
                    || transaction.entries().size() >= JobControl.MAX_BATCH_JOBS) {
                return true;
            }
        }
        return false;
    }
}
