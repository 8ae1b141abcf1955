package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import org.partita.core.job.Usage;
import org.partita.core.json.Json;
import org.partita.core.value.Resources;
import org.partita.server.estimate.PastRun;

/** Finds a user's finished jobs whose names differ only in digits. */
public record PastRuns(Queries queries) {
    private static final int MOST = 200;

    /**
     * The inner query must keep to the expression and the condition of the index jobs_alike. The outer one drops deleted
     * jobs, and arrays, which have no run of their own.
     */
    public static final String QUERY = """
        SELECT ((record #> '{spec,request,resources}')::jsonb - 'select' - 'nodes')::text,
            record #>> '{state,outcome,usage}', exit_status
        FROM (SELECT * FROM partita.jobs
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
                row -> new PastRun(
                        Json.read(row.getString(0), Resources.class),
                        Json.read(row.getString(1), Usage.class),
                        row.getInteger(2)));
    }
}
