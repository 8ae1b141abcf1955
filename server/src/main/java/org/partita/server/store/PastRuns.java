package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import org.partita.core.job.Usage;
import org.partita.core.json.Json;
import org.partita.core.value.Resources;
import org.partita.server.estimate.PastRun;

/** Finds a user's finished jobs whose names differ only in digits. */
public record PastRuns(Queries queries) {
    private static final int MOST = 200;

    /**
     * The inner query must keep to the expression and the condition of the index jobs_alike. The outer one drops deleted
     * jobs, and arrays, which have no run of their own. PostgreSQL's JSON operators fail on a record that spells a NUL or half a
     * surrogate pair, although its json type takes one, so all such escapes are replaced first.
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

    /** The latest that finished since some time, latest first. */
    public Future<List<PastRun>> like(String user, String name, long since) {
        return queries.list(
                        QUERY,
                        Tuple.of(user, name, since, MOST),
                        row -> StoredRecords.attempt(
                                "a finished job",
                                () -> new PastRun(
                                        requireNonNull(Json.read(row.getString(0), Resources.class)),
                                        requireNonNull(Json.read(row.getString(1), Usage.class)),
                                        row.getInteger(2))))
                .map(runs -> runs.stream().flatMap(Optional::stream).toList());
    }
}
