package org.partita.server.job.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Set;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.server.store.QueryPool;

/**
 * Deletes jobs, events and accounting rows that are older than the server's retention settings. Each slice is a short
 * transaction beside the writer's, and uses an index.
 */
public record RetentionPurger(QueryPool queryPool) {
    private static final int ROWS_PER_SLICE = 2000;

    /**
     * Readers assume that no row after the oldest is missing, so deletion stops at the first row that is young enough
     * to keep.
     */
    private static final String PURGE_EVENTS = """
            WITH oldest AS (SELECT revision, at FROM partita.events WHERE revision > $3 ORDER BY revision LIMIT $2),
            gone AS (
              DELETE FROM partita.events WHERE revision > $3 AND revision < (
                SELECT coalesce(min(revision) FILTER (WHERE at >= to_timestamp($1::int8)), max(revision) + 1) FROM oldest)
              RETURNING revision)
            SELECT count(*), max(revision) FROM gone""";

    /** The jobs in the given set are kept whatever their age. */
    public Future<?> purge(Server server, long now, Set<Long> keep) {
        Settings settings = server.settings();
        return new JobHistory(queryPool)
                .purge(server, now, keep)
                .compose(done -> purgeEvents(Math.max(0, now - settings.get(Server.EVENT_DURATION)), -1))
                .compose(done -> settings.find(Server.ACCOUNTING_DURATION)
                        .map(kept -> purgeAccounting(Math.max(0, now - kept)))
                        .orElseGet(Future::succeededFuture));
    }

    private Future<Void> purgeEvents(long cutoff, long after) {
        return queryPool
                .update(PURGE_EVENTS, Tuple.of(cutoff, ROWS_PER_SLICE, after))
                .map(rows -> rows.iterator().next())
                .compose(gone -> gone.getLong(0) < ROWS_PER_SLICE
                        ? Future.succeededFuture()
                        : purgeEvents(cutoff, gone.getLong(1)));
    }

    private Future<Void> purgeAccounting(long cutoff) {
        return purgeRows("runs", "ended", "$1", cutoff)
                .compose(done -> purgeRows("stretches", "ended", "$1", cutoff))
                .compose(done -> purgeRows("reserved_time", "ended", "$1", cutoff))
                .compose(done -> purgeRows("held_time", "quarter", "$1", cutoff - ClaimedIdleTime.QUARTER_HOUR_SECONDS))
                .compose(done -> purgeRows("node_spans", "ended_at", "to_timestamp($1::int8)", cutoff));
    }

    private Future<Void> purgeRows(String table, String column, String bound, long cutoff) {
        return queryPool
                .update(
                        "DELETE FROM partita.%1$s WHERE ctid = ANY (ARRAY(SELECT ctid FROM partita.%1$s WHERE %2$s < %3$s ORDER BY %2$s LIMIT $2))"
                                .formatted(table, column, bound),
                        Tuple.of(cutoff, ROWS_PER_SLICE))
                .compose(rows -> rows.rowCount() < ROWS_PER_SLICE
                        ? Future.succeededFuture()
                        : purgeRows(table, column, bound, cutoff));
    }
}
