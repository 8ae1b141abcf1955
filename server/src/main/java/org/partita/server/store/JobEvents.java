package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import org.partita.core.api.JobTrace;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.json.Json;

/** Reads the event table, which by default outlasts a job's history. */
public record JobEvents(Queries queries) {

    public static final int MOST = 10_000;

    /** The oldest first. Of more than {@link #MOST}, the last that many and one more. */
    public Future<List<JobTrace.Event>> of(long job) {
        return queries.list("""
                SELECT extract(epoch FROM at)::int8, action, actor, detail::text FROM (
                    SELECT * FROM partita.events WHERE kind = 'job' AND name = $1 ORDER BY revision DESC LIMIT $2
                ) latest ORDER BY revision""", Tuple.of(JobIds.brief(job), MOST + 1), JobEvents::event);
    }

    private static JobTrace.Event event(Row row) {
        String detail = row.getString(3);
        return new JobTrace.Event(
                row.getLong(0),
                row.getString(1),
                row.getString(2),
                detail == null
                        ? null
                        : StoredRecords.attempt("an event", () -> after(Json.read(detail, Event.JobDetail.class)))
                                .orElse(null));
    }

    static JobTrace.After after(Event.JobDetail job) {
        JobState.Finished finished = job.state() instanceof JobState.Finished over ? over : null;
        Run run =
                job.state() instanceof JobState.Active active ? active.run() : finished == null ? null : finished.run();
        return new JobTrace.After(
                job.queue(),
                job.state().letter(),
                job.holds().text(),
                job.runCount(),
                job.comment(),
                run == null ? null : run.startedAt(),
                run == null ? null : run.placement().execVnode(),
                finished == null ? null : finished.outcome());
    }
}
