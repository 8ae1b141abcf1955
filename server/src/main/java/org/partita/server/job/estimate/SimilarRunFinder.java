package org.partita.server.job.estimate;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import org.partita.core.job.ResourceUsage;
import org.partita.core.json.Json;
import org.partita.core.value.Resources;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoredRecordReader;

/** Finds a user's finished jobs whose names differ only in digits. */
public record SimilarRunFinder(QueryPool pool) {
    private static final int MAX_RUNS = 200;

    /**
     * The inner query must match the expression and the condition of the index jobs_alike. The outer query drops
     * deleted jobs, and arrays, which have no run of their own. PostgreSQL's JSON operators fail on a record with an
     * escaped NUL or half a surrogate pair, although its json type accepts one, so all such escapes are replaced first.
     */
    public static final String QUERY = """
        SELECT ((record #> '{spec,request,resources}')::jsonb - 'select' - 'nodes')::text,
            record #>> '{state,outcome,usage}', exit_status
        FROM (SELECT id, finished_at, exit_status,
                      regexp_replace(record::text, '\\\\u(0000|d[89a-f]..)', '\\\\ufffd', 'gi')::json AS record
                  FROM partita.jobs
            WHERE owner = $1 AND translate(name, '0123456789', '') = translate($2, '0123456789', '')
                AND exit_status IN (0, -27, -28, -29) AND finished_at >= to_timestamp($3::int8)
            ORDER BY finished_at DESC LIMIT $4) latest
        WHERE record #> '{state,run}' IS NOT NULL AND record #> '{state,outcome,deleted_by}' IS NULL
        ORDER BY finished_at DESC, id DESC""";

    /** Returns the most recent similar runs that finished since the given time, latest first. */
    public Future<List<PastRun>> findSimilar(String user, String name, long since) {
        return pool.list(QUERY, Tuple.of(user, name, since, MAX_RUNS), SimilarRunFinder::read)
                .map(runs -> runs.stream().flatMap(Optional::stream).toList());
    }

    private static Optional<PastRun> read(Row row) {
        return StoredRecordReader.tryRead(
                "a finished job",
                () -> new PastRun(
                        requireNonNull(Json.read(row.getString(0), Resources.class)),
                        requireNonNull(Json.read(row.getString(1), ResourceUsage.class)),
                        row.getInteger(2)));
    }
}
