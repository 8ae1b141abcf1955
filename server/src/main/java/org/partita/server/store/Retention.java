package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Set;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.state.HeldTime;

/** Deletes what has outlived the server's settings. Each slice is a short transaction beside the writer's, and follows an index. */
public record Retention(Queries queries) {
    private static final int SLICE = 2000;

    /** Readers take the oldest row to mean that none after it is missing, so one that is young enough shields those that follow. */
    private static final String EVENTS = """
            WITH oldest AS (SELECT revision, at FROM partita.events WHERE revision > $3 ORDER BY revision LIMIT $2),
            gone AS (
              DELETE FROM partita.events WHERE revision > $3 AND revision < (
                SELECT coalesce(min(revision) FILTER (WHERE at >= to_timestamp($1::int8)), max(revision) + 1) FROM oldest)
              RETURNING revision)
            SELECT count(*), max(revision) FROM gone""";

    /** The jobs that are spared stay in any case. */
    public Future<?> purge(Server server, long now, Set<Long> spared) {
        Settings settings = server.settings();
        return new History(queries)
                .purge(server, now, spared)
                .compose(done -> purgeEvents(Math.max(0, now - settings.get(Server.EVENT_DURATION)), -1))
                .compose(done -> settings.find(Server.ACCOUNTING_DURATION)
                        .map(kept -> purgeAccounts(Math.max(0, now - kept)))
                        .orElseGet(Future::succeededFuture));
    }

    private Future<Void> purgeEvents(long horizon, long after) {
        return queries.run(EVENTS, Tuple.of(horizon, SLICE, after))
                .map(rows -> rows.iterator().next())
                .compose(gone ->
                        gone.getLong(0) < SLICE ? Future.succeededFuture() : purgeEvents(horizon, gone.getLong(1)));
    }

    private Future<Void> purgeAccounts(long horizon) {
        return purgeRows("runs", "ended", "$1", horizon)
                .compose(done -> purgeRows("stretches", "ended", "$1", horizon))
                .compose(done -> purgeRows("reserved_time", "ended", "$1", horizon))
                .compose(done -> purgeRows("held_time", "quarter", "$1", horizon - HeldTime.QUARTER_SECONDS))
                .compose(done -> purgeRows("node_spans", "ended_at", "to_timestamp($1::int8)", horizon));
    }

    private Future<Void> purgeRows(String table, String column, String bound, long horizon) {
        return queries.run(
                        "DELETE FROM partita.%1$s WHERE ctid = ANY (ARRAY(SELECT ctid FROM partita.%1$s WHERE %2$s < %3$s ORDER BY %2$s LIMIT $2))"
                                .formatted(table, column, bound),
                        Tuple.of(horizon, SLICE))
                .compose(rows ->
                        rows.rowCount() < SLICE ? Future.succeededFuture() : purgeRows(table, column, bound, horizon));
    }
}
