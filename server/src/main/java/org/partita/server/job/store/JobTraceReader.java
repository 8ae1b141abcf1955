package org.partita.server.job.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import org.partita.core.api.JobTrace;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.json.Json;
import org.partita.server.store.EventRow;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoredRecordReader;

/** Reads one job's events from the events table, which by default outlasts the job's history. */
public record JobTraceReader(QueryPool queryPool) {

    public static final int MAX_EVENTS = 10_000;

    /**
     * Returns the events oldest first. If there are more than {@link #MAX_EVENTS}, returns only the latest that many plus
     * one.
     */
    public Future<List<JobTrace.Event>> eventsOf(long job) {
        return queryPool.list("""
                SELECT extract(epoch FROM at)::int8, action, actor, detail::text FROM (
                    SELECT * FROM partita.events WHERE kind = 'job' AND name = $1 ORDER BY revision DESC LIMIT $2
                ) latest ORDER BY revision""", Tuple.of(JobIds.formatShort(job), MAX_EVENTS + 1), JobTraceReader::event);
    }

    private static JobTrace.Event event(Row row) {
        String detail = row.getString(3);
        return new JobTrace.Event(
                row.getLong(0),
                row.getString(1),
                row.getString(2),
                detail == null
                        ? null
                        : StoredRecordReader.tryRead(
                                        "an event", () -> jobAfterEvent(Json.read(detail, EventRow.JobDetail.class)))
                                .orElse(null));
    }

    public static JobTrace.JobAfterEvent jobAfterEvent(EventRow.JobDetail job) {
        JobState.Finished finished = job.state() instanceof JobState.Finished over ? over : null;
        Run run =
                job.state() instanceof JobState.Active active ? active.run() : finished == null ? null : finished.run();
        return new JobTrace.JobAfterEvent(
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
