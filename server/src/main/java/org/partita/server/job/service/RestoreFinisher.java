package org.partita.server.job.service;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import org.partita.core.job.Job;
import org.partita.server.job.command.JobControl;
import org.partita.server.node.command.RestoreRecovery;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.QueryPool;

/** Finishes the work that 'partita restore' leaves to the next server. Each step is idempotent. */
public record RestoreFinisher(QueryPool queryPool, Writer writer) {
    /** Call this before any mom or scheduler is accepted. */
    public Future<?> finishRestore() {
        return queryPool
                .first(
                        "SELECT extract(epoch FROM min(taken_at))::int8, bool_or(holds_jobs) FROM partita.restores WHERE NOT settled HAVING count(*) > 0",
                        Tuple.tuple(),
                        row -> row)
                .compose(unsettled -> unsettled
                        .map(row -> finishRestore(row.getLong(0), row.getBoolean(1)))
                        .orElseGet(Future::succeededFuture));
    }

    private Future<Void> finishRestore(long takenAt, boolean holdsJobs) {
        List<Long> ids = holdsJobs ? writer.view().jobs().stream().map(Job::id).toList() : List.of();
        return writer.execute(RestoreRecovery.markRunsUnconfirmed(takenAt))
                .compose(doubted -> holdJobs(ids, 0, takenAt))
                .compose(held -> queryPool.update("UPDATE partita.restores SET settled = true", Tuple.tuple()))
                .mapEmpty();
    }

    private Future<Void> holdJobs(List<Long> ids, int from, long takenAt) {
        int to = Math.min(ids.size(), from + JobControl.MAX_BATCH_JOBS);
        return from == to
                ? Future.succeededFuture()
                : writer.execute(RestoreRecovery.holdJobs(ids.subList(from, to), takenAt))
                        .compose(held -> holdJobs(ids, to, takenAt));
    }
}
