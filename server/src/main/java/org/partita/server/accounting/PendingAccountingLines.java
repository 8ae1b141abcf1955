package org.partita.server.accounting;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.partita.server.accounting.record.AccountingRecords;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.BulkInsert;
import org.partita.server.store.CommitStatement;
import org.partita.server.store.QueryPool;

/** The outbox of the accounting log: lines that are committed but may not be in its files yet. */
public record PendingAccountingLines(QueryPool queryPool) {
    /** The lines of one commit and one second, without their timestamp, separated by line feeds. */
    public record Lines(long id, long at, String text) {}

    public static void addTo(CommitStatement statement, StateStore.Batch batch) {
        Map<Long, StringJoiner> bySecond = new LinkedHashMap<>();
        batch.entries()
                .forEach(entry -> entry.records(AccountingRecords.LogLine.class)
                        .forEach(line -> bySecond.computeIfAbsent(entry.at(), at -> new StringJoiner("\n"))
                                .add(line.text())));
        new BulkInsert<>("pending_lines", bySecond.entrySet())
                .integer("at", Map.Entry::getKey)
                .text("lines", second -> second.getValue().toString())
                .addTo(statement);
    }

    /** Returns the oldest rows, up to a count and a total size. The first row is returned whatever its size. */
    public Future<List<Lines>> oldest(int maxRows, int maxBytes) {
        return queryPool.list(
                """
                SELECT id, at, lines FROM (
                    SELECT *, sum(octet_length(lines)) OVER (ORDER BY id) - octet_length(lines) AS earlier
                    FROM (SELECT * FROM partita.pending_lines ORDER BY id LIMIT $1) oldest
                ) sized WHERE earlier < $2 ORDER BY id""", Tuple.of(maxRows, maxBytes), row -> new Lines(row.getLong(0), row.getLong(1), row.getString(2)));
    }

    /**
     * Records the file offset at which these lines are about to be written. If an earlier attempt has recorded one,
     * returns that instead.
     */
    public Future<Long> recordPosition(Lines lines, long position) {
        return queryPool
                .update(
                        "UPDATE partita.pending_lines SET position = coalesce(position, $2) WHERE id = $1 RETURNING position",
                        Tuple.of(lines.id(), position))
                .map(rows -> rows.iterator().next().getLong(0));
    }

    public Future<Void> deleteThrough(Lines lines) {
        return queryPool
                .update("DELETE FROM partita.pending_lines WHERE id <= $1", Tuple.of(lines.id()))
                .mapEmpty();
    }
}
