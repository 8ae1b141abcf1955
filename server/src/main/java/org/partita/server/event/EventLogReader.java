package org.partita.server.event;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ClusterEvent;
import org.partita.core.api.JobTrace;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobOutcome;
import org.partita.core.json.Json;
import org.partita.core.reservation.ReservationSpec;
import org.partita.server.job.store.JobTraceReader;
import org.partita.server.store.EventRow;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoredRecordReader;

/** Reads the events table in order of revision. Its oldest rows may be deleted at any time. */
public record EventLogReader(QueryPool pool, Supplier<String> serverName) {
    public static final int PAGE_SIZE = 200;

    /** A removal has no detail, so the previous event of the same job or reservation supplies it. */
    private static final String PAGE_QUERY = """
            SELECT e.revision, extract(epoch FROM e.at)::int8, e.kind, e.name, e.action, e.actor, e.detail IS NULL,
              CASE WHEN e.kind IN ('job', 'reservation') THEN coalesce(e.detail, (
                SELECT detail FROM partita.events p WHERE p.kind IN ('job', 'reservation') AND p.kind = e.kind
                  AND p.name = e.name AND p.revision < e.revision ORDER BY p.revision DESC LIMIT 1))::text END,
              oldest.revision
            FROM (SELECT min(revision) AS revision FROM partita.events
                  WHERE revision > (SELECT coalesce(max(revision), -1) FROM partita.restores)) oldest
            LEFT JOIN (SELECT * FROM partita.events WHERE revision > $1 AND revision <= $2 ORDER BY revision LIMIT $3) e ON true
            ORDER BY e.revision""";

    /** An event, with the owner of its job or reservation if that is known. */
    public record OwnedEvent(ClusterEvent event, @Nullable String owner) {}

    /** A page of events that is complete up to its last revision. */
    public record Page(List<OwnedEvent> events, long lastRevision) {}

    /**
     * Reads the next page of events after one revision and up to another. Fails if some of them may have been deleted.
     */
    public Future<Page> read(long after, long upTo) {
        Tuple parameters = Tuple.of(after, upTo, PAGE_SIZE);
        return pool.list(PAGE_QUERY, parameters, row -> row).map(rows -> {
            long oldest = Objects.requireNonNullElse(rows.get(0).getLong(8), upTo + 1);
            if (after + 1 < oldest) {
                throw ErrorCode.REVISION_GONE.because("the events before revision " + oldest
                        + " have been deleted; list again, and follow from the listing's revision");
            }
            List<OwnedEvent> events = rows.stream()
                    .filter(row -> row.getLong(0) != null && !row.getString(2).equals(EventRow.FAIRSHARE_KIND))
                    .map(row -> StoredRecordReader.tryRead(
                                    "event " + row.getLong(0), () -> toEvent(row, row.getString(7)))
                            .orElseGet(() -> toEvent(row, null)))
                    .toList();
            long last =
                    rows.size() < PAGE_SIZE ? upTo : rows.get(rows.size() - 1).getLong(0);
            return new Page(events, last);
        });
    }

    private OwnedEvent toEvent(Row row, @Nullable String detail) {
        String kind = row.getString(2);
        String name = row.getString(3);

        boolean removed = row.getBoolean(6);
        boolean isJob = kind.equals(ClusterEvent.JOB);
        boolean isNumbered = isJob || kind.equals(ClusterEvent.RESERVATION);
        EventRow.JobDetail job = isJob && detail != null ? Json.read(detail, EventRow.JobDetail.class) : null;
        String owner = job == null ? null : job.user();
        if (job != null && job.array()) {
            name += "[]";
        } else if (!isJob && detail != null) {
            ReservationSpec spec =
                    Json.read(detail, EventRow.ReservationDetail.class).spec();
            name = spec.type().letter() + name;
            owner = spec.owner().user();
        }
        String id = isNumbered ? name + "." + serverName.get() : name;
        String actor = isNumbered ? row.getString(5) : null;
        ClusterEvent.JobSummary summary = job == null || removed ? null : summary(job);
        return new OwnedEvent(
                new ClusterEvent(row.getLong(0), row.getLong(1), kind, id, row.getString(4), actor, removed, summary),
                owner);
    }

    private static ClusterEvent.JobSummary summary(EventRow.JobDetail job) {
        JobTrace.JobAfterEvent after = JobTraceReader.jobAfterEvent(job);
        Optional<JobOutcome> outcome = Optional.ofNullable(after.outcome());
        return new ClusterEvent.JobSummary(
                job.name(),
                job.user() + "@" + job.host(),
                job.queue(),
                job.letter(),
                after.holds(),
                after.execVnode(),
                outcome.map(JobOutcome::exitStatus).orElse(null),
                outcome.map(JobOutcome::deletedBy).orElse(null));
    }
}
