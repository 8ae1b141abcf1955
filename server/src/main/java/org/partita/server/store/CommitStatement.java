package org.partita.server.store;

import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import org.partita.server.state.writer.StateStore;

/**
 * Builds one SQL statement for a whole batch, so that a group commit is atomic and takes one round trip.
 *
 * <p>Each table's inserts and deletes become one part of a WITH clause, with the rows bound as one array for each
 * column. The main statement checks the epoch, advances the revision and renews the lease.
 */
public final class CommitStatement {
    private final StringJoiner parts = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    private final Tuple parameters = Tuple.tuple();
    private final String sql;
    private int partCount;

    CommitStatement(StateStore.Batch batch, List<FeatureTables> featureTables, int leaseSeconds) {
        new LiveStateRows(batch).addTo(this);
        featureTables.forEach(tables -> tables.addTo(this, batch));
        addEvents(batch);
        addStaleJobs(batch.staleJobs());
        // Fencing: a stale epoch becomes NULL, which the column refuses, so the whole statement fails.
        sql = parts
                + bind("""
                        UPDATE partita.lease SET epoch = CASE WHEN epoch = ? THEN epoch END, revision = ?, next_job_id = ?,
                          expires_at = clock_timestamp() + ?::int * interval '1 second'""", batch.epoch(), batch.revision() + batch.entries().size(), batch.nextJobId(), leaseSeconds);
    }

    String sql() {
        return sql;
    }

    Tuple parameters() {
        return parameters;
    }

    /**
     * The mark holds a hash of the record, so it stops applying when the job is stored again, at no cost to other
     * commits.
     */
    private void addStaleJobs(List<Long> ids) {
        Object array = ids.toArray(Long[]::new);
        add(ids, """
                INSERT INTO partita.stale_jobs SELECT id, md5(record::text) FROM partita.jobs WHERE id = ANY (?::int8[])
                ON CONFLICT (id) DO UPDATE SET record_md5 = excluded.record_md5""", array);
    }

    private void addEvents(StateStore.Batch batch) {
        new BulkInsert<>("events", EventRow.allOf(batch))
                .integer("revision", EventRow::revision)
                .time("at", eventRow -> eventRow.entry().at())
                .text("kind", EventRow::kind)
                .text("name", EventRow::name)
                .text("action", eventRow -> eventRow.entry().action().text())
                .text("actor", eventRow -> eventRow.entry().actor().text())
                .json("detail", EventRow::detail)
                .addTo(this);
    }

    /** Adds a statement with a ? for each value, unless it has no rows to work on. */
    public void add(Collection<?> rows, String statement, Object... values) {
        if (!rows.isEmpty()) {
            parts.add("part" + partCount++ + " AS (" + bind(statement, values) + ")");
        }
    }

    /** Binds the values, and replaces the statement's ? marks with parameter numbers that follow those bound so far. */
    private String bind(String statement, Object... values) {
        StringBuilder numbered = new StringBuilder();
        int from = 0;
        for (Object value : values) {
            int mark = statement.indexOf('?', from);
            parameters.addValue(value);
            numbered.append(statement, from, mark).append('$').append(parameters.size());
            from = mark + 1;
        }
        return numbered.append(statement, from, statement.length()).toString();
    }
}
