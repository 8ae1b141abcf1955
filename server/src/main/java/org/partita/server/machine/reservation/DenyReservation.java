package org.partita.server.machine.reservation;

import java.util.Optional;
import org.partita.core.reservation.Reservation;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Ends a reservation that no scheduler can hold. Replies false, and does nothing, if it is no longer as they were asked. */
public record DenyReservation(Reservation asked) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        boolean unchanged = step.state().reservations().find(asked.number()).equals(Optional.of(asked));
        if (unchanged) {
            Lifecycle.end(step, asked, Action.DENIED, Entry.SERVER);
        }
        return unchanged;
    }
}
