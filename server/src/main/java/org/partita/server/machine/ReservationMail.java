package org.partita.server.machine;

import java.util.Optional;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Owner;
import org.partita.core.mail.Mail;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;

/** The mail that a change to a reservation calls for. */
final class ReservationMail {
    private static final String DEFAULT_POINTS = "ac";

    private ReservationMail() {}

    static Optional<Mail> of(Entry entry, Reservation reservation, String server) {
        Settings settings = reservation.spec().settings();
        Owner owner = reservation.spec().owner();
        String id = reservation.id(server);
        return notice(entry, owner)
                .filter(notice -> notice.isAmong(
                        settings.find(ReservationAttributes.MAIL_POINTS).orElse(DEFAULT_POINTS)))
                .map(notice -> notice.to(
                        settings.list(ReservationAttributes.MAIL_USERS),
                        owner,
                        "PBS RESERVATION " + id,
                        "PBS Reservation Id: " + id,
                        "Reservation Name:   "
                                + settings.find(ReservationAttributes.NAME).orElse("NULL")));
    }

    private static Optional<Notice> notice(Entry entry, Owner owner) {
        return switch (entry.action()) {
            case CONFIRMED -> Notice.of("c", "Reservation confirmed");
            case DENIED -> Notice.of("a", "Reservation denied");
            case STARTED -> Notice.of("b", "Reservation period starting");
            case ENDED -> Notice.of("e", "Reservation period ended");
            case STOPPING ->
                Notice.of(
                        Notice.isImposed(entry, owner) ? "ae" : "e",
                        "Reservation deleted at request of " + entry.actor());
            default -> Optional.empty();
        };
    }
}
