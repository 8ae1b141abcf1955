package org.partita.server.reservation.command;

import org.partita.core.reservation.Reservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Ends a reservation with all its occurrences and jobs, and replies with its id. */
public record DeleteReservation(AuthenticatedCaller caller, String id) implements StateCommand<String> {
    @Override
    public String decide(Transaction transaction) {
        Reservation reservation = ReservationLookup.requireModifiable(transaction, caller, id);
        if (reservation.phase() != Reservation.Phase.ENDING) {
            ReservationLifecycle.end(transaction, reservation, ChangeAction.STOPPING, caller.actor());
        }
        return reservation.id(transaction.state().server().name());
    }
}
