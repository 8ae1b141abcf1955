package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import org.partita.core.job.Job;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.node.Restoration;
import org.partita.server.writer.Writer;

/** Finishes what 'partita restore' has left to the first server after it. Each step can be done again. */
public record Restores(Queries queries, Writer writer) {
    /** Call it before any mom or scheduler is heard. */
    public Future<?> settle() {
        return queries.first(
                        "SELECT extract(epoch FROM min(taken_at))::int8, bool_or(holds_jobs) FROM partita.restores WHERE NOT settled HAVING count(*) > 0",
                        Tuple.tuple(),
                        row -> row)
                .compose(unsettled -> unsettled
                        .map(row -> settle(row.getLong(0), row.getBoolean(1)))
                        .orElseGet(Future::succeededFuture));
    }

    private Future<Void> settle(long takenAt, boolean holdsJobs) {
        List<Long> ids = holdsJobs ? writer.view().jobs().stream().map(Job::id).toList() : List.of();
        return writer.execute(Restoration.doubtRuns(takenAt))
                .compose(doubted -> hold(ids, 0, takenAt))
                .compose(held -> queries.run("UPDATE partita.restores SET settled = true", Tuple.tuple()))
                .mapEmpty();
    }

    private Future<Void> hold(List<Long> ids, int from, long takenAt) {
        int to = Math.min(ids.size(), from + JobControl.MOST_JOBS);
        return from == to
                ? Future.succeededFuture()
                : writer.execute(Restoration.hold(ids.subList(from, to), takenAt))
                        .compose(held -> hold(ids, to, takenAt));
    }
}
