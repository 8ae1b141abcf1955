package org.partita.server.mail;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.partita.core.mail.Mail;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.BulkInsert;
import org.partita.server.store.CommitStatement;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoredRecordReader;

/** The mail that is committed, and has been neither sent nor given up. Only commits add rows, so a later row has a greater id. */
public record PendingMail(QueryPool queryPool) {
    /** One row. Its mail is missing if the record cannot be read. */
    public record StoredMail(long id, long at, Optional<Mail> mail) {}

    public static void addTo(CommitStatement statement, StateStore.Batch batch) {
        record NewMail(long at, Mail mail) {}
        List<NewMail> rows = new ArrayList<>();
        for (ChangeEntry entry : batch.entries()) {
            for (Mail mail : entry.records(Mail.class)) {
                rows.add(new NewMail(entry.at(), mail));
            }
        }
        new BulkInsert<>("pending_mail", rows)
                .integer("at", NewMail::at)
                .json("record", NewMail::mail)
                .addTo(statement);
    }

    /** The oldest rows after an id, up to a count. */
    public Future<List<StoredMail>> after(long id, int most) {
        return queryPool.list(
                "SELECT id, at, record::text FROM partita.pending_mail WHERE id > $1 ORDER BY id LIMIT $2",
                Tuple.of(id, most),
                row -> new StoredMail(
                        row.getLong(0),
                        row.getLong(1),
                        StoredRecordReader.read(
                                "mail " + row.getLong(0), row.getString(2), Mail.class, Objects::requireNonNull)));
    }

    public Future<Void> remove(Collection<Long> ids) {
        Object array = ids.toArray(Long[]::new);
        return ids.isEmpty()
                ? Future.succeededFuture()
                : queryPool
                        .update("DELETE FROM partita.pending_mail WHERE id = ANY ($1::int8[])", Tuple.of(array))
                        .mapEmpty();
    }
}
