package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import org.partita.server.writer.Store;

/** The accounting log's lines that are committed, and may not be in its files yet. */
public record PendingLines(Queries queries) {
    /** One line, without its time. */
    public record Line(long id, long at, String text) {}

    static void addTo(CommitStatement statement, Store.Batch batch) {
        List<Line> lines = batch.entries().stream()
                .flatMap(entry -> entry.postings().lines().stream().map(text -> new Line(0, entry.at(), text)))
                .toList();
        new Insert<>("pending_lines", lines)
                .integer("at", Line::at)
                .text("line", Line::text)
                .addTo(statement, "");
    }

    /** The oldest, up to a count and, unless there is only one, a size. */
    public Future<List<Line>> oldest(int most, int mostBytes) {
        return queries.list(
                """
                SELECT id, at, line FROM (
                    SELECT *, sum(octet_length(line)) OVER (ORDER BY id) - octet_length(line) AS earlier
                    FROM (SELECT * FROM partita.pending_lines ORDER BY id LIMIT $1) oldest
                ) sized WHERE earlier < $2 ORDER BY id""", Tuple.of(most, mostBytes), row -> new Line(row.getLong(0), row.getLong(1), row.getString(2)));
    }

    /** Notes where in its file a line is about to go, and gives the place that was noted first. */
    public Future<Long> place(Line line, long position) {
        return queries.run(
                        "UPDATE partita.pending_lines SET position = coalesce(position, $2) WHERE id = $1 RETURNING position",
                        Tuple.of(line.id(), position))
                .map(rows -> rows.iterator().next().getLong(0));
    }

    public Future<Void> forgetThrough(Line line) {
        return queries.run("DELETE FROM partita.pending_lines WHERE id <= $1", Tuple.of(line.id()))
                .mapEmpty();
    }
}
