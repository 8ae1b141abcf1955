package org.partita.server.mail;

import java.util.Optional;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Owner;
import org.partita.core.mail.Mail;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.server.state.ChangeEntry;

/** Composes the mail for a change to a reservation. */
final class ReservationMailComposer {
    private static final String DEFAULT_POINTS = "ac";

    private ReservationMailComposer() {}

    static Optional<Mail> of(ChangeEntry entry, Reservation reservation, String server) {
        Settings settings = reservation.spec().settings();
        Owner owner = reservation.spec().owner();
        String id = reservation.id(server);
        return notice(entry, owner)
                .filter(notice -> notice.isRequestedBy(
                        settings.find(ReservationAttributes.MAIL_POINTS).orElse(DEFAULT_POINTS)))
                .map(notice -> notice.toMail(
                        settings.list(ReservationAttributes.MAIL_USERS),
                        owner,
                        "PBS RESERVATION " + id,
                        "PBS Reservation Id: " + id,
                        "Reservation Name:   "
                                + settings.find(ReservationAttributes.NAME).orElse("NULL")));
    }

    private static Optional<MailNotice> notice(ChangeEntry entry, Owner owner) {
        return switch (entry.action()) {
            case CONFIRMED -> MailNotice.of("c", "Reservation confirmed");
            case DENIED -> MailNotice.of("a", "Reservation denied");
            case STARTED -> MailNotice.of("b", "Reservation period starting");
            case ENDED -> MailNotice.of("e", "Reservation period ended");
            case STOPPING ->
                MailNotice.of(
                        MailNotice.isByOwner(entry, owner) ? "e" : "ae",
                        "Reservation deleted at request of " + entry.actor().text());
            default -> Optional.empty();
        };
    }
}
