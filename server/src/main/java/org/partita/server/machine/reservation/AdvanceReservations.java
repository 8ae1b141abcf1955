package org.partita.server.machine.reservation;

import java.util.List;
import org.partita.core.reservation.Reservation;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.JobControl;

/** Starts and ends the occurrences whose time has come, and replies whether there is more to do. */
public record AdvanceReservations() implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        for (Reservation reservation : List.copyOf(step.state().reservations().all())) {
            if (Lifecycle.advance(step, reservation) || step.entries().size() >= JobControl.MOST_JOBS) {
                return true;
            }
        }
        return false;
    }
}
