package org.partita.server.store;

import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.BudgetSpending;
import org.partita.core.state.Change;
import org.partita.core.state.FairshareAccount;
import org.partita.core.state.RecentRuns;
import org.partita.server.accounting.PendingAccountingLines;
import org.partita.server.mail.PendingMail;
import org.partita.server.state.AttributeChange;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;

/**
 * Builds one SQL statement for a whole batch, so that a group commit is atomic and takes one round trip.
 *
 * <p>Each table's inserts and deletes become one part of a WITH clause, with the rows bound as one array for each
 * column. The main statement checks the epoch, advances the revision and renews the lease.
 */
public final class CommitStatement {
    private final StringJoiner parts = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    private final Tuple parameters = Tuple.tuple();
    private final String sql;
    private int partCount;

    CommitStatement(StateStore.Batch batch, int leaseSeconds) {
        CoalescedChanges changes = new CoalescedChanges(batch);
        JobRows.addTo(this, changes);
        Arrays.stream(ObjectKind.values()).forEach(kind -> addObjects(kind, changes));
        NodeHistoryRows.addTo(this, batch);
        MeteredTimeRows.addTo(this, batch);
        BlockedClockRows.addTo(this, batch);
        addReservations(changes);
        addUsage(changes.usage());
        RunRows.addTo(this, batch);
        PendingAccountingLines.addTo(this, batch);
        PendingMail.addTo(this, batch);
        addEvents(batch);
        addConfigChanges(batch);
        addStaleJobs(batch.staleJobs());
        // Fencing: a stale epoch becomes NULL, which the column refuses, so the whole statement fails.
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

    private void addObjects(ObjectKind kind, CoalescedChanges changes) {
        new BulkInsert<>(kind.plural(), changes.objects(kind))
                .text("name", revised -> revised.object().name())
                .integer("created_revision", CoalescedChanges.Revised::revision)
                .json("record", CoalescedChanges.Revised::object)
                .addTo(this, "ON CONFLICT (name) DO UPDATE SET record = excluded.record");
        Object removed = changes.removedNames(kind).toArray(String[]::new);
        add(
                changes.removedNames(kind),
                "DELETE FROM partita." + kind.plural() + " WHERE name = ANY (?::text[])",
                removed);
    }

    private void addReservations(CoalescedChanges changes) {
        new BulkInsert<>("reservations", changes.reservations())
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

    private void addSpendings(List<BudgetSpending> stored, List<BudgetSpending> forgotten) {
        new BulkInsert<>("budget_spending", stored)
                .text("budget", BudgetSpending::budget)
                .text("holder", spending -> spending.holder().text())
                .time("since", BudgetSpending::since)
                .real("amount", BudgetSpending::amount)
                .addTo(
                        this,
                        "ON CONFLICT (budget, holder) DO UPDATE SET since = excluded.since, amount = excluded.amount");
        add(
                forgotten,
                "DELETE FROM partita.budget_spending WHERE (budget, holder) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(forgotten, BudgetSpending::budget),
                texts(forgotten, spending -> spending.holder().text()));
    }

    private void addUsage(CoalescedUsageChanges usage) {
        addSpendings(usage.spendings(true), usage.spendings(false));
        new BulkInsert<>("fairshare_accounts", usage.accounts())
                .text("scheduler", FairshareAccount::sched)
                .text("entity", FairshareAccount::entity)
                .real("amount", FairshareAccount::amount)
                .time("as_of", FairshareAccount::asOf)
                .addTo(
                        this,
                        "ON CONFLICT (scheduler, entity) DO UPDATE SET amount = excluded.amount, as_of = excluded.as_of");
        add(
                usage.removedAccounts(),
                "DELETE FROM partita.fairshare_accounts WHERE (scheduler, entity) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(usage.removedAccounts(), Change.RemoveAccount::sched),
                texts(usage.removedAccounts(), Change.RemoveAccount::entity));
        new BulkInsert<>("recent_runs", usage.recentRuns())
                .text("username", RecentRuns::user)
                .json("record", runs -> runs)
                .addTo(this, "ON CONFLICT (username) DO UPDATE SET record = excluded.record");
    }

    private void addConfigChanges(StateStore.Batch batch) {
        record Line(ChangeEntry entry, AttributeChange of) {}
        List<Line> lines = new ArrayList<>();
        batch.entries().forEach(entry -> entry.attributeChanges().forEach(each -> lines.add(new Line(entry, each))));
        new BulkInsert<>("config_changes", lines)
                .time("at", line -> line.entry().at())
                .text("actor", line -> line.entry().actor())
                .text("action", line -> line.entry().action().text())
                .text("kind", line -> line.of().kind().keyword())
                .text("name", line -> line.of().name())
                .text("attribute", line -> line.of().attribute())
                .text("old_value", line -> line.of().before())
                .text("new_value", line -> line.of().after())
                .addTo(this);
    }

    /**
     * The mark holds a hash of the record, so it stops applying when the job is stored again, at no cost to other
     * commits.
     */
    private void addStaleJobs(List<Long> ids) {
        Object array = ids.toArray(Long[]::new);
        add(ids, """
                INSERT INTO partita.stale_jobs SELECT id, md5(record::text) FROM partita.jobs WHERE id = ANY (?::int8[])
                ON CONFLICT (id) DO UPDATE SET record_md5 = excluded.record_md5""", array);
    }

    private void addEvents(StateStore.Batch batch) {
        new BulkInsert<>("events", EventRow.allOf(batch))
                .integer("revision", EventRow::revision)
                .time("at", eventRow -> eventRow.entry().at())
                .text("kind", EventRow::kind)
                .text("name", EventRow::name)
                .text("action", eventRow -> eventRow.entry().action().text())
                .text("actor", eventRow -> eventRow.entry().actor())
                .json("detail", EventRow::detail)
                .addTo(this);
    }

    void add(Collection<?> rows, String statement, Object... values) {
        if (!rows.isEmpty()) {
            parts.add("part" + partCount++ + " AS (" + bind(statement, values) + ")");
        }
    }

    /** Binds the values, and replaces the statement's ? marks with parameter numbers that follow those bound so far. */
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
