package org.partita.server.state;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.mail.Mail;
import org.partita.core.state.Change;
import org.partita.server.state.record.AccountingRecords;

/**
 * A change with its cause, which becomes a row of the event table.
 *
 * @param actor user@host, or the daemon that brought it about
 * @param payload present when a job is submitted
 * @param mails those that the change calls for, which are committed with it
 */
public record ChangeEntry(
        Change change,
        ChangeAction action,
        String actor,
        long at,
        @Nullable JobPayload payload,
        AccountingRecords accountingRecords,
        List<AttributeChange> attributeChanges,
        List<Mail> mails) {
    /** The actor of changes that the server makes by itself. */
    public static final String SERVER_ACTOR = "server";

    public ChangeEntry withMails(List<Mail> others) {
        return mails.isEmpty() && others.isEmpty()
                ? this
                : new ChangeEntry(change, action, actor, at, payload, accountingRecords, attributeChanges, others);
    }
}
