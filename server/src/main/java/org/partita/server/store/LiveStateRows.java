package org.partita.server.store;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobOutcome;
import org.partita.core.json.Json;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.BlockedClock;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetSpending;
import org.partita.core.state.Change;
import org.partita.core.state.FairshareAccount;
import org.partita.core.state.RecentRuns;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;

/**
 * A batch's changes to the tables from which {@link StateLoader} rebuilds the live state. Only the net effect on each
 * row is written, because one SQL statement may change a row only once.
 */
final class LiveStateRows {
    private record NetRows<K, V>(Map<K, V> stored, Set<K> removed) {
        NetRows() {
            this(new LinkedHashMap<>(), new LinkedHashSet<>());
        }

        void put(K key, V row) {
            stored.put(key, row);
            removed.remove(key);
        }

        void remove(K key) {
            stored.remove(key);
            removed.add(key);
        }
    }

    /** An object, and the first revision in the batch that stored it. */
    private record Revised(ConfigObject object, long revision) {}

    private final NetRows<Long, Job> jobs = new NetRows<>();
    private final Map<ObjectKind, NetRows<String, Revised>> objects = new EnumMap<>(ObjectKind.class);
    private final NetRows<Long, Reservation> reservations = new NetRows<>();
    private final NetRows<Change.RemoveAccount, FairshareAccount> accounts = new NetRows<>();
    private final NetRows<BudgetAccount.Key, BudgetSpending> spendings = new NetRows<>();
    private final NetRows<String, BlockedClock> blockedClocks = new NetRows<>();
    private final Map<String, RecentRuns> recentRuns = new LinkedHashMap<>();

    LiveStateRows(StateStore.Batch batch) {
        long revision = batch.revision();
        for (ChangeEntry entry : batch.entries()) {
            add(entry.change(), ++revision);
        }
    }

    private void add(Change change, long revision) {
        if (change instanceof Change.PutJob put) {
            jobs.put(put.id(), put.job());
        } else if (change instanceof Change.RemoveJob remove) {
            jobs.remove(remove.id());
        } else if (change instanceof Change.PutObject put) {
            NetRows<String, Revised> rows = objectsOf(put.object().kind());
            Revised first = rows.stored().get(put.object().name());
            rows.put(put.object().name(), new Revised(put.object(), first == null ? revision : first.revision()));
        } else if (change instanceof Change.RemoveObject remove) {
            objectsOf(remove.kind()).remove(remove.name());
        } else if (change instanceof Change.PutReservation put) {
            reservations.put(put.number(), put.reservation());
        } else if (change instanceof Change.RemoveReservation remove) {
            reservations.remove(remove.number());
        } else if (change instanceof Change.PutAccount put) {
            accounts.put(
                    new Change.RemoveAccount(
                            put.account().sched(), put.account().entity()),
                    put.account());
        } else if (change instanceof Change.RemoveAccount remove) {
            accounts.remove(remove);
        } else if (change instanceof Change.PutSpending put) {
            BudgetAccount.Key key = new BudgetAccount.Key(
                    put.spending().budget(), put.spending().holder());
            if (put.spending().amount() == 0) {
                spendings.remove(key);
            } else {
                spendings.put(key, put.spending());
            }
        } else if (change instanceof Change.PutBlockedClock put) {
            blockedClocks.put(idOf(put.jobs()), put.clock());
        } else if (change instanceof Change.RemoveBlockedClock remove) {
            blockedClocks.remove(idOf(remove.jobs()));
        } else if (change instanceof Change.PutRecentRuns put) {
            recentRuns.put(put.runs().user(), put.runs());
        } else if (!(change instanceof Change.OfReportData)) {
            throw new IllegalArgumentException(
                    "no table stores " + change.getClass().getSimpleName());
        }
    }

    private NetRows<String, Revised> objectsOf(ObjectKind kind) {
        return objects.computeIfAbsent(kind, absent -> new NetRows<>());
    }

    /** Hashes the job class, because its own key can be too long for an index. */
    private static String idOf(JobClass jobs) {
        return UUID.nameUUIDFromBytes(Json.bytes(jobs)).toString();
    }

    void addTo(CommitStatement statement) {
        addJobs(statement);
        objects.forEach((kind, rows) -> addObjects(statement, kind.plural(), rows));
        addReservations(statement);
        addUsage(statement);
    }

    private void addJobs(CommitStatement statement) {
        new BulkInsert<>("jobs", jobs.stored().values())
                .integer("id", Job::id)
                .text("state", job -> String.valueOf(job.stateLetter()))
                .text("name", job -> job.spec().name())
                .text("owner", job -> job.spec().owner().user())
                .text("queue", Job::queue)
                .time("submitted_at", Job::submittedAt)
                .time(
                        "finished_at",
                        job -> job.outcome().map(JobOutcome::finishedAt).orElse(null))
                .integer(
                        "exit_status",
                        job -> job.outcome().map(JobOutcome::exitStatus).orElse(null))
                .json("record", job -> job)
                .integer(
                        "parent_id",
                        job -> job.isSubjob() || job.lineage() == null
                                ? null
                                : job.lineage().parent())
                .integer("root_id", job -> job.rootId() == job.id() ? null : job.rootId())
                .addTo(statement, """
                        ON CONFLICT (id) DO UPDATE SET state = excluded.state, name = excluded.name, queue = excluded.queue,
                            finished_at = excluded.finished_at, exit_status = excluded.exit_status, record = excluded.record""");
        delete(statement, "jobs WHERE id = ANY (?::int8[])", jobs.removed().toArray(Long[]::new));
    }

    private static void addObjects(CommitStatement statement, String table, NetRows<String, Revised> rows) {
        new BulkInsert<>(table, rows.stored().values())
                .text("name", revised -> revised.object().name())
                .integer("created_revision", Revised::revision)
                .json("record", Revised::object)
                .addTo(statement, "ON CONFLICT (name) DO UPDATE SET record = excluded.record");
        delete(
                statement,
                table + " WHERE name = ANY (?::text[])",
                rows.removed().toArray(String[]::new));
    }

    private void addReservations(CommitStatement statement) {
        new BulkInsert<>("reservations", reservations.stored().values())
                .integer("id", Reservation::number)
                .text("queue", Reservation::queue)
                .text("owner", each -> each.spec().owner().user())
                .text("phase", each -> each.phase().name())
                .text("partition", Reservation::partition)
                .time("starts_at", each -> each.timetable().first().start())
                .time("ends_at", each -> each.timetable().first().end())
                .json("record", each -> each)
                .addTo(statement, """
                        ON CONFLICT (id) DO UPDATE SET phase = excluded.phase, partition = excluded.partition,
                            starts_at = excluded.starts_at, ends_at = excluded.ends_at, record = excluded.record""");
        delete(
                statement,
                "reservations WHERE id = ANY (?::int8[])",
                reservations.removed().toArray(Long[]::new));
    }

    private void addUsage(CommitStatement statement) {
        new BulkInsert<>("budget_spending", spendings.stored().values())
                .text("budget", BudgetSpending::budget)
                .text("holder", spending -> spending.holder().text())
                .time("since", BudgetSpending::since)
                .real("amount", BudgetSpending::amount)
                .addTo(
                        statement,
                        "ON CONFLICT (budget, holder) DO UPDATE SET since = excluded.since, amount = excluded.amount");
        delete(
                statement,
                "budget_spending WHERE (budget, holder) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(spendings.removed(), BudgetAccount.Key::budget),
                texts(spendings.removed(), key -> key.limitEntity().text()));
        new BulkInsert<>("fairshare_accounts", accounts.stored().values())
                .text("scheduler", FairshareAccount::sched)
                .text("entity", FairshareAccount::entity)
                .real("amount", FairshareAccount::amount)
                .time("as_of", FairshareAccount::asOf)
                .addTo(
                        statement,
                        "ON CONFLICT (scheduler, entity) DO UPDATE SET amount = excluded.amount, as_of = excluded.as_of");
        delete(
                statement,
                "fairshare_accounts WHERE (scheduler, entity) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                texts(accounts.removed(), Change.RemoveAccount::sched),
                texts(accounts.removed(), Change.RemoveAccount::entity));
        new BulkInsert<>("blocked_clocks", blockedClocks.stored().entrySet())
                .text("id", Map.Entry::getKey)
                .json("record", Map.Entry::getValue)
                .addTo(statement, "ON CONFLICT (id) DO UPDATE SET record = excluded.record");
        delete(
                statement,
                "blocked_clocks WHERE id = ANY (?::text[])",
                blockedClocks.removed().toArray(String[]::new));
        new BulkInsert<>("recent_runs", recentRuns.values())
                .text("username", RecentRuns::user)
                .json("record", runs -> runs)
                .addTo(statement, "ON CONFLICT (username) DO UPDATE SET record = excluded.record");
    }

    /** Takes one array for each column of the key. */
    private static void delete(CommitStatement statement, String rows, Object[]... keys) {
        statement.add(Arrays.asList(keys[0]), "DELETE FROM partita." + rows, (Object[]) keys);
    }

    private static <T> String[] texts(Collection<T> rows, Function<T, String> column) {
        return rows.stream().map(column).toArray(String[]::new);
    }
}
