package org.partita.server.store;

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
import org.partita.core.job.Outcome;
import org.partita.core.json.Json;
import org.partita.core.reservation.ReservationSpec;

/** Reads the event table in the order of its revisions. Its oldest rows may be deleted at any time. */
public record EventLog(Queries queries, Supplier<String> serverName) {
    public static final int ROWS_A_PAGE = 200;

    /** A removal has no detail, so the event before it says what was removed. */
    private static final String PAGE = """
            SELECT e.revision, extract(epoch FROM e.at)::int8, e.kind, e.name, e.action, e.actor, e.detail IS NULL,
              CASE WHEN e.kind IN ('job', 'reservation') THEN coalesce(e.detail, (
                SELECT detail FROM partita.events p WHERE p.kind IN ('job', 'reservation') AND p.kind = e.kind
                  AND p.name = e.name AND p.revision < e.revision ORDER BY p.revision DESC LIMIT 1))::text END,
              oldest.revision
            FROM (SELECT min(revision) AS revision FROM partita.events
                  WHERE revision > (SELECT coalesce(max(revision), -1) FROM partita.restores)) oldest
            LEFT JOIN (SELECT * FROM partita.events WHERE revision > $1 AND revision <= $2 ORDER BY revision LIMIT $3) e ON true
            ORDER BY e.revision""";

    /** An event, with the user whose job or reservation it is about, if that is known. */
    public record Logged(ClusterEvent event, @Nullable String owner) {}

    /** All events up to a revision. */
    public record Page(List<Logged> events, long reach) {}

    /** The next few after one revision, up to another. Fails if some of them may have been deleted. */
    public Future<Page> read(long after, long upTo) {
        return queries.list(PAGE, Tuple.of(after, upTo, ROWS_A_PAGE), row -> row)
                .map(rows -> {
                    long oldest = Objects.requireNonNullElse(rows.get(0).getLong(8), upTo + 1);
                    if (after + 1 < oldest) {
                        throw ErrorCode.REVISION_GONE.because("the events before revision " + oldest
                                + " have been deleted; list again, and follow from the listing's revision");
                    }
                    List<Logged> events = rows.stream()
                            .filter(row ->
                                    row.getLong(0) != null && !row.getString(2).equals(Event.ACCOUNT))
                            .map(row -> StoredRecords.attempt(
                                            "event " + row.getLong(0), () -> logged(row, row.getString(7)))
                                    .orElseGet(() -> logged(row, null)))
                            .toList();
                    return new Page(
                            events,
                            rows.size() < ROWS_A_PAGE
                                    ? upTo
                                    : rows.get(rows.size() - 1).getLong(0));
                });
    }

    private Logged logged(Row row, @Nullable String detail) {
        String kind = row.getString(2);
        String name = row.getString(3);

        boolean removed = row.getBoolean(6);
        boolean isJob = kind.equals(ClusterEvent.JOB);
        boolean isNumbered = isJob || kind.equals(ClusterEvent.RESERVATION);
        Event.JobDetail job = isJob && detail != null ? Json.read(detail, Event.JobDetail.class) : null;
        String owner = job == null ? null : job.user();
        if (job != null && job.array()) {
            name += "[]";
        } else if (!isJob && detail != null) {
            ReservationSpec spec =
                    Json.read(detail, Event.ReservationDetail.class).spec();
            name = spec.type().letter() + name;
            owner = spec.owner().user();
        }
        return new Logged(
                new ClusterEvent(
                        row.getLong(0),
                        row.getLong(1),
                        kind,
                        isNumbered ? name + "." + serverName.get() : name,
                        row.getString(4),
                        isNumbered ? row.getString(5) : null,
                        removed,
                        job == null || removed ? null : summary(job)),
                owner);
    }

    private static ClusterEvent.JobSummary summary(Event.JobDetail job) {
        JobTrace.After after = JobEvents.after(job);
        Optional<Outcome> outcome = Optional.ofNullable(after.outcome());
        return new ClusterEvent.JobSummary(
                job.name(),
                job.user() + "@" + job.host(),
                job.queue(),
                job.letter(),
                after.holds(),
                after.execVnode(),
                outcome.map(Outcome::exitStatus).orElse(null),
                outcome.map(Outcome::deletedBy).orElse(null));
    }
}
