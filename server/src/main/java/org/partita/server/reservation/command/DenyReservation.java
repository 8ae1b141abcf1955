package org.partita.server.reservation.command;

import java.util.Optional;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Ends a reservation that no scheduler can place. Replies false, and does nothing, if it has changed since the
 * schedulers were asked.
 */
public record DenyReservation(Reservation asked) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        boolean unchanged =
                transaction.state().reservations().find(asked.number()).equals(Optional.of(asked));
        if (unchanged) {
            ReservationLifecycle.end(transaction, asked, ChangeAction.DENIED, Actor.SERVER);
        }
        return unchanged;
    }
}
