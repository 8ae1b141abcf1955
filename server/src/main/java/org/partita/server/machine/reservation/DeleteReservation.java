package org.partita.server.machine.reservation;

import org.partita.core.reservation.Reservation;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Ends a reservation with all its occurrences and jobs, and replies with its id. */
public record DeleteReservation(Caller caller, String id) implements Command<String> {
    @Override
    public String decide(Step step) {
        Reservation reservation = ReservationLookup.requireOwn(step, caller, id);
        if (reservation.phase() != Reservation.Phase.ENDING) {
            Lifecycle.end(step, reservation, Action.STOPPING, caller.text());
        }
        return reservation.id(step.state().server().name());
    }
}
