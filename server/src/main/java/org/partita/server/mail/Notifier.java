package org.partita.server.mail;

import java.util.List;
import java.util.function.Consumer;
import org.partita.core.state.Change;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/** Mails the owners of jobs and reservations about what has been committed. */
public record Notifier(Writer writer, Consumer<Mail> post) implements Observer {
    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {

            if (change.change() instanceof Change.PutJob put) {
                JobMail.of(change.entry(), change.jobBefore(), put.job(), server())
                        .forEach(post);
            } else if (change.change() instanceof Change.PutReservation put) {
                ReservationMail.of(change.entry(), put.reservation(), server()).ifPresent(post);
            }
        }
    }

    @Override
    public void reloaded() {
        // Mail about changes that were never announced is not made up for.
    }

    private String server() {
        return writer.view().server().name();
    }
}
