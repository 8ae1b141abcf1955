package org.partita.server.machine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.mail.Mail;
import org.partita.core.state.Change;
import org.partita.server.accounting.Postings;

/**
 * A change with its cause, which becomes a row of the event table.
 *
 * @param actor user@host, or the daemon that brought it about
 * @param payload present when a job is submitted
 * @param mails those that the change calls for, which are committed with it
 */
public record Entry(
        Change change,
        Action action,
        String actor,
        long at,
        @Nullable Payload payload,
        Postings postings,
        List<Amendment> amendments,
        List<Mail> mails) {
    /** The actor of changes that the server makes by itself. */
    public static final String SERVER = "server";

    public Entry withMails(List<Mail> others) {
        return mails.isEmpty() && others.isEmpty()
                ? this
                : new Entry(change, action, actor, at, payload, postings, amendments, others);
    }
}
