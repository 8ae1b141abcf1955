package org.partita.server.mail;

import java.util.List;
import org.partita.core.mail.Mail;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeEntry;

/** Decides what mail the owner of a job or reservation gets about a change. */
public final class OwnerMailNotifier {
    private OwnerMailNotifier() {}

    /** Takes the state before the change. A restored copy owes no mail, so none waits for it to be declared live. */
    public static List<Mail> mailsFor(ClusterState state, ChangeEntry entry) {
        List<Mail> mails = List.of();
        if (entry.change() instanceof Change.PutJob put) {
            mails = JobMailComposer.of(
                            entry,
                            state.job(put.id()).orElse(null),
                            put.job(),
                            state.server().name())
                    .toList();
        } else if (entry.change() instanceof Change.PutReservation put) {
            mails = ReservationMailComposer.of(
                            entry, put.reservation(), state.server().name())
                    .stream()
                    .toList();
        }
        return mails.isEmpty() || RestoredCopy.isLive(state.server().settings()) ? mails : List.of();
    }
}
