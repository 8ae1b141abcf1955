package org.partita.core.reservation;

import java.util.OptionalLong;
import org.partita.core.job.JobIds;

/** Parses reservation ids: R12, S12.server or just 12. */
public final class ReservationIds {
    private ReservationIds() {}

    /** Returns the reservation's number, or empty if the text is not a reservation id. */
    public static OptionalLong parse(String text) {
        return JobIds.parse(text.replaceFirst("^[RSMrsm]", ""));
    }

    /** Whether an id names this reservation: the numbers must match, and so must the letter if the id has one. */
    public static boolean matches(String text, Reservation reservation) {
        char first = Character.toUpperCase(text.charAt(0));
        return parse(text).equals(OptionalLong.of(reservation.number()))
                && (Character.isDigit(first)
                        || first == reservation.spec().type().letter());
    }
}
