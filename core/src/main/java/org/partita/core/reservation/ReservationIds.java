package org.partita.core.reservation;

import java.util.OptionalLong;
import org.partita.core.job.JobIds;

/** Reservation ids as people write them: R12, S12.server or just 12. */
public final class ReservationIds {
    private ReservationIds() {}

    /** Its number, or nothing if the text is not a reservation id. */
    public static OptionalLong number(String text) {
        return JobIds.number(text.replaceFirst("^[RSMrsm]", ""));
    }

    /** Whether an id names this reservation: it has its number, and its letter if any. */
    public static boolean names(String text, Reservation reservation) {
        char first = Character.toUpperCase(text.charAt(0));
        return number(text).equals(OptionalLong.of(reservation.number()))
                && (Character.isDigit(first)
                        || first == reservation.spec().type().letter());
    }
}
