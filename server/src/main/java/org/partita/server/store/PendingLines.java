package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.partita.server.writer.Store;

/** The accounting log's lines that are committed, and may not be in its files yet. */
public record PendingLines(Queries queries) {
    /** The lines of one commit and one second, without their time, and separated by line feeds. */
    public record Lines(long id, long at, String text) {}

    static void addTo(CommitStatement statement, Store.Batch batch) {
        Map<Long, StringJoiner> bySecond = new LinkedHashMap<>();
        batch.entries()
                .forEach(entry -> entry.postings()
                        .lines()
                        .forEach(line -> bySecond.computeIfAbsent(entry.at(), at -> new StringJoiner("\n"))
                                .add(line)));
        new Insert<>("pending_lines", bySecond.entrySet())
                .integer("at", Map.Entry::getKey)
                .text("lines", second -> second.getValue().toString())
                .addTo(statement);
    }

    /** The oldest, up to a count and, unless there is only one, a size. */
    public Future<List<Lines>> oldest(int most, int mostBytes) {
        return queries.list(
                """
                SELECT id, at, lines FROM (
                    SELECT *, sum(octet_length(lines)) OVER (ORDER BY id) - octet_length(lines) AS earlier
                    FROM (SELECT * FROM partita.pending_lines ORDER BY id LIMIT $1) oldest
                ) sized WHERE earlier < $2 ORDER BY id""", Tuple.of(most, mostBytes), row -> new Lines(row.getLong(0), row.getLong(1), row.getString(2)));
    }

    /** Notes where in its file some are about to go, and gives the place that was noted first. */
    public Future<Long> place(Lines lines, long position) {
        return queries.run(
                        "UPDATE partita.pending_lines SET position = coalesce(position, $2) WHERE id = $1 RETURNING position",
                        Tuple.of(lines.id(), position))
                .map(rows -> rows.iterator().next().getLong(0));
    }

    public Future<Void> forgetThrough(Lines lines) {
        return queries.run("DELETE FROM partita.pending_lines WHERE id <= $1", Tuple.of(lines.id()))
                .mapEmpty();
    }
}
