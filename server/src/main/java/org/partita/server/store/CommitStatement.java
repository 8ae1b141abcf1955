package org.partita.server.store;

import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.partita.core.cluster.Kind;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;
import org.partita.server.machine.Amendment;
import org.partita.server.machine.Entry;
import org.partita.server.writer.Store;

/** A whole batch as one SQL statement, so that it is atomic and takes one round trip. */
final class CommitStatement {
    private final StringJoiner parts = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    private final Tuple parameters = Tuple.tuple();
    private final String sql;
    private int partCount;

    CommitStatement(Store.Batch batch, int leaseSeconds) {
        NetChanges changes = new NetChanges(batch);
        JobRows.addTo(this, changes);
        Arrays.stream(Kind.values()).forEach(kind -> addObjects(kind, changes));
        NodeSpans.addTo(this, batch);
        MeterRows.addTo(this, batch);
        BlockedClockRows.addTo(this, batch);
        addReservations(changes);
        addBooks(changes.books());
        RunRows.addTo(this, batch);
        PendingLines.addTo(this, batch);
        PendingMail.addTo(this, batch);
        addEvents(batch);
        addAmendments(batch);
        addStaleJobs(batch.staleJobs());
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

    private void addObjects(Kind kind, NetChanges changes) {
        new Insert<>(kind.plural(), changes.objects(kind))
                .text("name", revised -> revised.object().name())
                .integer("created_revision", NetChanges.Revised::revision)
                .json("record", NetChanges.Revised::object)
                .addTo(this, "ON CONFLICT (name) DO UPDATE SET record = excluded.record");
        Object removed = changes.removedNames(kind).toArray(String[]::new);
        add(
                changes.removedNames(kind),
                "DELETE FROM partita." + kind.plural() + " WHERE name = ANY (?::text[])",
                removed);
    }

    private void addReservations(NetChanges changes) {
        new Insert<>("reservations", changes.reservations())
                .integer("id", Reservation::number)
                .text("queue", Reservation::queue)
                .text("owner", each -> each.spec().owner().user())
                .text("phase", each -> each.phase().name())
                .text("partition", Reservation::partition)
                .time("starts_at", each -> each.timetable().first().start())
                .time("ends_at", each -> each.timetable().first().end())
                .json("record", each -> each)
                .addTo(this, """
ON CONFLICT (id) DO UPDATE SET phase = excluded.phase, partition = excluded.partition,
    starts_at = excluded.starts_at, ends_at = excluded.ends_at, record = excluded.record""");
        Object removed = changes.removedReservations().toArray(Long[]::new);
        add(changes.removedReservations(), "DELETE FROM partita.reservations WHERE id = ANY (?::int8[])", removed);
    }

    private void addSpendings(List<Spending> stored, List<Spending> forgotten) {
        new Insert<>("budget_spending", stored)
                .text("budget", Spending::budget)
                .text("holder", spending -> spending.holder().text())
                .time("since", Spending::since)
                .real("amount", Spending::amount)
                .addTo(
                        this,
                        "ON CONFLICT (budget, holder) DO UPDATE SET since = excluded.since, amount = excluded.amount");
        add(
                forgotten,
                "DELETE FROM partita.budget_spending WHERE (budget, holder) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(forgotten, Spending::budget),
                texts(forgotten, spending -> spending.holder().text()));
    }

    private void addBooks(NetBooks books) {
        addSpendings(books.spendings(true), books.spendings(false));
        new Insert<>("fairshare_accounts", books.accounts())
                .text("scheduler", Account::sched)
                .text("entity", Account::entity)
                .real("amount", Account::amount)
                .time("as_of", Account::asOf)
                .addTo(
                        this,
                        "ON CONFLICT (scheduler, entity) DO UPDATE SET amount = excluded.amount, as_of = excluded.as_of");
        add(
                books.removedAccounts(),
                "DELETE FROM partita.fairshare_accounts WHERE (scheduler, entity) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(books.removedAccounts(), Change.RemoveAccount::sched),
                texts(books.removedAccounts(), Change.RemoveAccount::entity));
        new Insert<>("recent_runs", books.recentRuns())
                .text("username", RecentRuns::user)
                .json("record", runs -> runs)
                .addTo(this, "ON CONFLICT (username) DO UPDATE SET record = excluded.record");
    }

    private void addAmendments(Store.Batch batch) {
        record Line(Entry entry, Amendment of) {}
        List<Line> lines = new ArrayList<>();
        batch.entries().forEach(entry -> entry.amendments().forEach(each -> lines.add(new Line(entry, each))));
        new Insert<>("config_changes", lines)
                .time("at", line -> line.entry().at())
                .text("actor", line -> line.entry().actor())
                .text("action", line -> line.entry().action().text())
                .text("kind", line -> line.of().kind().word())
                .text("name", line -> line.of().name())
                .text("attribute", line -> line.of().attribute())
                .text("old_value", line -> line.of().before())
                .text("new_value", line -> line.of().after())
                .addTo(this);
    }

    /** The hash makes a note lapse when the job is stored again, at no cost to other commits. */
    private void addStaleJobs(List<Long> ids) {
        Object array = ids.toArray(Long[]::new);
        add(ids, """
                INSERT INTO partita.stale_jobs SELECT id, md5(record::text) FROM partita.jobs WHERE id = ANY (?::int8[])
                ON CONFLICT (id) DO UPDATE SET record_md5 = excluded.record_md5""", array);
    }

    private void addEvents(Store.Batch batch) {
        new Insert<>("events", Event.allOf(batch))
                .integer("revision", Event::revision)
                .time("at", event -> event.entry().at())
                .text("kind", Event::kind)
                .text("name", Event::name)
                .text("action", event -> event.entry().action().text())
                .text("actor", event -> event.entry().actor())
                .json("detail", Event::detail)
                .addTo(this);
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
