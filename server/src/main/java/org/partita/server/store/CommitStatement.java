package org.partita.server.store;

import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;
import org.partita.core.job.Outcome;
import org.partita.core.json.Json;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;
import org.partita.server.machine.Amendment;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Payload;
import org.partita.server.writer.Store;

/** A whole batch as one SQL statement, so that it is atomic and takes one round trip. */
final class CommitStatement {
    private final StringJoiner parts = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    private final Tuple parameters = Tuple.tuple();
    private final String sql;
    private int partCount;

    CommitStatement(Store.Batch batch, int leaseSeconds) {
        NetChanges changes = new NetChanges(batch);
        addJobs(changes);
        Arrays.stream(Kind.values()).forEach(kind -> addObjects(kind, changes));
        NodeSpans.addTo(this, batch);
        MeterRows.addTo(this, batch);
        addReservations(changes);
        addBooks(changes.books());
        RunRows.addTo(this, batch);
        PendingLines.addTo(this, batch);
        addEvents(batch);
        addAmendments(batch);
        // An epoch that has passed becomes NULL, which the column refuses, and so the whole statement fails.
        sql = parts
                + bind("""
                        UPDATE partita.lease SET epoch = CASE WHEN epoch = ? THEN epoch END, revision = ?, next_job_id = ?,
                          expires_at = clock_timestamp() + ?::int * interval '1 second'""", batch.epoch(), batch.revision() + batch.entries().size(), batch.nextJobId(), leaseSeconds);
    }

    String sql() {
        return sql;
    }

    Tuple parameters() {
        return parameters;
    }

    private void addJobs(NetChanges changes) {
        Collection<Job> jobs = changes.jobs();
        add(
                jobs,
                """
                INSERT INTO partita.jobs
                SELECT id, state, name, owner, queue, to_timestamp(submitted), to_timestamp(finished), status, record::json,
                    parent, root
                FROM unnest(?::int8[], ?::text[], ?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[], ?::int4[], ?::text[],
                    ?::int8[], ?::int8[])
                  AS t (id, state, name, owner, queue, submitted, finished, status, record, parent, root)
                ON CONFLICT (id) DO UPDATE SET state = excluded.state, name = excluded.name, queue = excluded.queue,
                  finished_at = excluded.finished_at, exit_status = excluded.exit_status, record = excluded.record""",
                jobs.stream().map(Job::id).toArray(Long[]::new),
                texts(jobs, job -> String.valueOf(job.letter())),
                texts(jobs, job -> job.spec().name()),
                texts(jobs, job -> job.spec().owner().user()),
                texts(jobs, Job::queue),
                jobs.stream().map(Job::submittedAt).toArray(Long[]::new),
                jobs.stream()
                        .map(job -> job.outcome().map(Outcome::finishedAt).orElse(null))
                        .toArray(Long[]::new),
                jobs.stream()
                        .map(job -> job.outcome().map(Outcome::exitStatus).orElse(null))
                        .toArray(Integer[]::new),
                texts(jobs, Json::text),
                jobs.stream()
                        .map(job -> job.isSubjob() || job.lineage() == null
                                ? null
                                : job.lineage().parent())
                        .toArray(Long[]::new),
                jobs.stream()
                        .map(job -> job.root() == job.id() ? null : job.root())
                        .toArray(Long[]::new));
        Collection<Payload> payloads = changes.payloads().values();
        add(
                payloads,
                """
                INSERT INTO partita.job_inputs SELECT id, key, script, record::json
                FROM unnest(?::int8[], ?::text[], ?::bytea[], ?::text[]) AS t (id, key, script, record)""",
                changes.payloads().keySet().toArray(Long[]::new),
                payloads.stream().map(Payload::idempotencyKey).toArray(String[]::new),
                payloads.stream()
                        .map(payload -> Buffer.buffer(payload.script().bytes()))
                        .toArray(Buffer[]::new),
                texts(payloads, payload -> Json.text(payload.input())));
        Object removed = changes.removedJobs().toArray(Long[]::new);
        add(changes.removedJobs(), "DELETE FROM partita.jobs WHERE id = ANY (?::int8[])", removed);
    }

    private void addObjects(Kind kind, NetChanges changes) {
        Collection<NetChanges.Revised> objects = changes.objects(kind);
        add(
                objects,
                "INSERT INTO partita." + kind.plural() + " SELECT name, revision, record::json"
                        + " FROM unnest(?::text[], ?::int8[], ?::text[]) AS t (name, revision, record)"
                        + " ON CONFLICT (name) DO UPDATE SET record = excluded.record",
                texts(objects, revised -> revised.object().name()),
                objects.stream().map(NetChanges.Revised::revision).toArray(Long[]::new),
                texts(objects, revised -> Json.text(revised.object())));
        Object removed = changes.removedNames(kind).toArray(String[]::new);
        add(
                changes.removedNames(kind),
                "DELETE FROM partita." + kind.plural() + " WHERE name = ANY (?::text[])",
                removed);
    }

    private void addReservations(NetChanges changes) {
        Collection<Reservation> reservations = changes.reservations();
        add(
                reservations,
                """
                INSERT INTO partita.reservations
                SELECT id, queue, owner, phase, partition, to_timestamp(starts), to_timestamp(ends), record::json
                FROM unnest(?::int8[], ?::text[], ?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[], ?::text[])
                    AS t (id, queue, owner, phase, partition, starts, ends, record)
                ON CONFLICT (id) DO UPDATE SET phase = excluded.phase, partition = excluded.partition,
                    starts_at = excluded.starts_at, ends_at = excluded.ends_at, record = excluded.record""",
                reservations.stream().map(Reservation::number).toArray(Long[]::new),
                texts(reservations, Reservation::queue),
                texts(reservations, each -> each.spec().owner().user()),
                texts(reservations, each -> each.phase().name()),
                texts(reservations, Reservation::partition),
                reservations.stream()
                        .map(each -> each.timetable().first().start())
                        .toArray(Long[]::new),
                reservations.stream()
                        .map(each -> each.timetable().first().end())
                        .toArray(Long[]::new),
                texts(reservations, Json::text));
        Object removed = changes.removedReservations().toArray(Long[]::new);
        add(changes.removedReservations(), "DELETE FROM partita.reservations WHERE id = ANY (?::int8[])", removed);
    }

    private void addSpendings(List<Spending> stored, List<Spending> forgotten) {
        add(
                stored,
                """
                INSERT INTO partita.budget_spending SELECT budget, holder, to_timestamp(since), amount
                FROM unnest(?::text[], ?::text[], ?::int8[], ?::float8[]) AS t (budget, holder, since, amount)
                ON CONFLICT (budget, holder) DO UPDATE SET since = excluded.since, amount = excluded.amount""",
                texts(stored, Spending::budget),
                texts(stored, spending -> spending.holder().text()),
                stored.stream().map(Spending::since).toArray(Long[]::new),
                stored.stream().map(Spending::amount).toArray(Double[]::new));
        add(
                forgotten,
                "DELETE FROM partita.budget_spending WHERE (budget, holder) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(forgotten, Spending::budget),
                texts(forgotten, spending -> spending.holder().text()));
    }

    private void addBooks(NetBooks books) {
        addSpendings(books.spendings(true), books.spendings(false));
        add(
                books.accounts(),
                """
                INSERT INTO partita.fairshare_accounts SELECT scheduler, entity, amount, to_timestamp(as_of)
                FROM unnest(?::text[], ?::text[], ?::float8[], ?::int8[]) AS t (scheduler, entity, amount, as_of)
                ON CONFLICT (scheduler, entity) DO UPDATE SET amount = excluded.amount, as_of = excluded.as_of""",
                texts(books.accounts(), Account::sched),
                texts(books.accounts(), Account::entity),
                books.accounts().stream().map(Account::amount).toArray(Double[]::new),
                books.accounts().stream().map(Account::asOf).toArray(Long[]::new));
        add(
                books.removedAccounts(),
                "DELETE FROM partita.fairshare_accounts WHERE (scheduler, entity) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(books.removedAccounts(), Change.RemoveAccount::sched),
                texts(books.removedAccounts(), Change.RemoveAccount::entity));
        add(
                books.recentRuns(),
                """
                INSERT INTO partita.recent_runs SELECT username, record::json FROM unnest(?::text[], ?::text[]) AS t (username, record)
                ON CONFLICT (username) DO UPDATE SET record = excluded.record""",
                texts(books.recentRuns(), RecentRuns::user),
                texts(books.recentRuns(), Json::text));
    }

    private void addAmendments(Store.Batch batch) {
        record Line(Entry entry, Amendment of) {}
        List<Line> lines = new ArrayList<>();
        batch.entries().forEach(entry -> entry.amendments().forEach(each -> lines.add(new Line(entry, each))));
        add(
                lines,
                """
                INSERT INTO partita.config_changes (at, actor, action, kind, name, attribute, old_value, new_value)
                SELECT to_timestamp(at), actor, action, kind, name, attribute, old_value, new_value
                FROM unnest(?::int8[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
                     WITH ORDINALITY AS t (at, actor, action, kind, name, attribute, old_value, new_value, place)
                ORDER BY place""",
                lines.stream().map(line -> line.entry().at()).toArray(Long[]::new),
                texts(lines, line -> line.entry().actor()),
                texts(lines, line -> line.entry().action().text()),
                texts(lines, line -> line.of().kind().word()),
                texts(lines, line -> line.of().name()),
                lines.stream().map(line -> line.of().attribute()).toArray(String[]::new),
                lines.stream().map(line -> line.of().before()).toArray(String[]::new),
                lines.stream().map(line -> line.of().after()).toArray(String[]::new));
    }

    private void addEvents(Store.Batch batch) {
        List<Event> events = Event.allOf(batch);
        add(
                events,
                """
                INSERT INTO partita.events SELECT revision, to_timestamp(at), kind, name, action, actor, detail::json
                FROM unnest(?::int8[], ?::int8[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
                    AS t (revision, at, kind, name, action, actor, detail)""",
                events.stream().map(Event::revision).toArray(Long[]::new),
                events.stream().map(event -> event.entry().at()).toArray(Long[]::new),
                texts(events, Event::kind),
                texts(events, Event::name),
                texts(events, event -> event.entry().action().text()),
                texts(events, event -> event.entry().actor()),
                events.stream().map(Event::detail).toArray(String[]::new));
    }

    void add(Collection<?> rows, String statement, Object... values) {
        if (!rows.isEmpty()) {
            parts.add("part" + partCount++ + " AS (" + bind(statement, values) + ")");
        }
    }

    /** Numbers a statement's ? marks after those bound so far. */
    private String bind(String statement, Object... values) {
        StringBuilder numbered = new StringBuilder();
        int from = 0;
        for (Object value : values) {
            int mark = statement.indexOf('?', from);
            parameters.addValue(value);
            numbered.append(statement, from, mark).append('$').append(parameters.size());
            from = mark + 1;
        }
        return numbered.append(statement, from, statement.length()).toString();
    }

    private static <T> String[] texts(Collection<T> rows, Function<T, String> column) {
        return rows.stream().map(column).toArray(String[]::new);
    }
}
