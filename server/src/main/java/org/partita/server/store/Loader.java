package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Editor;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Account;
import org.partita.core.state.BlockedClock;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;
import org.partita.server.machine.job.SetAside;

/** Reads the live state once, as the changes that would rebuild it. */
final class Loader {
    private static final long PATIENCE_SECONDS = 30;

    /** Two pages are on the heap at a time, as text. */
    private static final int JOBS_A_PAGE =
            (int) Math.min(10_000, Runtime.getRuntime().maxMemory() >> 17);

    /** No quota bounds the size of jobs that have ended. */
    private static final int ENDED_JOBS_A_PAGE = 16;

    private final Vertx vertx;
    private final SqlConnection from;
    private final List<Change> changes = new ArrayList<>();
    private final Map<String, String> unreadable = new HashMap<>();

    Loader(Vertx vertx, SqlConnection from) {
        this.vertx = vertx;
        this.from = from;
    }

    /** Tells how many it has read after each page of jobs and at the end, and waits for the answer. */
    Future<List<Change>> all(IntFunction<Future<?>> progress) {
        return loadObjects()
                .compose(done -> loadBooks())
                .compose(done -> load("SELECT record::text, id FROM partita.reservations", this::reservation))
                .compose(done -> loadJobs(progress))
                .map(done -> restoreArrays())
                .compose(done -> holdStaleJobs())
                .compose(done -> endLostRuns())
                .compose(done -> loadAwaited(progress))
                .compose(done -> progress.apply(changes.size()))
                .map(changes);
    }

    Map<String, String> unreadable() {
        return unreadable;
    }

    /** The configuration and the latest jobs. */
    Future<List<Change>> sample() {
        return loadObjects()
                .compose(done -> load(
                        "SELECT " + StoredRecords.JOB_COLUMNS + " FROM partita.jobs ORDER BY id DESC LIMIT 100",
                        row -> Optional.of(job(row))))
                .map(changes);
    }

    private Future<?> loadObjects() {
        String objects = Arrays.stream(Kind.values())
                .map(kind ->
                        "SELECT record::text, name, '" + kind + "', created_revision FROM partita." + kind.plural())
                .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY created_revision"));
        List<Configured> placeholders = new ArrayList<>();
        return load(objects, row -> {
                    Kind kind = Kind.valueOf(row.getString(2));
                    String name = row.getString(1);
                    return Optional.of(new Change.Put(StoredRecords.object(kind, name, row.getString(0))
                            .orElseGet(() -> {
                                unreadable.put(
                                        kind.word() + " " + name,
                                        StoredRecords.UNREADABLE + ", so it is closed and has lost its settings");
                                Configured placeholder = StoredRecords.placeholder(kind, name);
                                placeholders.add(placeholder);
                                return placeholder;
                            })));
                })
                .compose(done -> {
                    // In the order of creation, so a resource has its type before a rule names it.
                    Future<?> scoped = Future.succeededFuture();
                    for (Configured placeholder : placeholders) {
                        scoped = scoped.compose(earlier -> restoreScope(placeholder));
                    }
                    return scoped;
                });
    }

    /** The record of changes says what an object governed. A rule of which it says nothing that can be used governs everything. */
    private Future<?> restoreScope(Configured placeholder) {
        return from.preparedQuery("""
                        SELECT DISTINCT ON (attribute) attribute, new_value FROM partita.config_changes
                        WHERE kind = $1 AND name = $2 AND split_part(attribute, '.', 1) = ANY ($3) ORDER BY attribute, id DESC""")
                .execute(Tuple.of(
                        placeholder.kind().word(),
                        placeholder.name(),
                        StoredRecords.scopeOf(placeholder.kind()).stream()
                                .map(Attribute::name)
                                .toArray(String[]::new)))
                .map(rows -> {
                    List<Edit> edits = rows.stream()
                            .filter(row -> row.getString(1) != null)
                            .map(row -> Edit.set(row.getString(0), row.getString(1)))
                            .toList();
                    Catalog catalog = new Catalog(changes.stream()
                            .flatMap(change ->
                                    change instanceof Change.Put put && put.object() instanceof CustomResource resource
                                            ? Stream.of(resource.definition())
                                            : Stream.empty())
                            .toList());
                    StoredRecords.attempt(
                                    "the changes to " + UnreadableMark.subject(placeholder),
                                    () -> new Editor(catalog, Role.MANAGER).apply(placeholder, edits))
                            .ifPresent(scoped ->
                                    changes.set(changes.indexOf(new Change.Put(placeholder)), new Change.Put(scoped)));
                    return changes;
                });
    }

    private Optional<Change> reservation(Row row) {
        String subject = "reservation " + row.getLong(1);
        Optional<Reservation> read = StoredRecords.read(
                subject,
                row.getString(0),
                Reservation.class,
                each -> new ClusterState().apply(new Change.PutReservation(each)));
        if (read.isEmpty()) {
            unreadable.put(subject, StoredRecords.UNREADABLE + ", so it holds no nodes");
        }
        return read.map(Change.PutReservation::new);
    }

    /** A placeholder for a job that has live subjobs must be an array, since they report their ends to it. */
    private List<Change> restoreArrays() {
        Map<Long, IntStream.Builder> subjobs = new HashMap<>();
        forEachJob(job -> {
            if (job.isSubjob()) {
                subjobs.computeIfAbsent(JobIds.numberOf(job.id()), array -> IntStream.builder())
                        .add(JobIds.indexOf(job.id()));
            }
        });
        changes.replaceAll(change ->
                change instanceof Change.PutJob put && !put.job().isArray() && subjobs.containsKey(put.id())
                        ? new Change.PutJob(put.job()
                                .withArray(JobArray.of(Indices.of(requireNonNull(subjobs.get(put.id()))
                                                .build()))
                                        .exhausted()))
                        : change);
        return changes;
    }

    /** If the database has refused every new record of a job, the stored one says that it has yet to run or end. It would be started again. */
    private Future<?> holdStaleJobs() {
        return from.query("""
                        SELECT id, extract(epoch FROM now())::int8 FROM partita.stale_jobs JOIN partita.jobs USING (id)
                        WHERE record_md5 = md5(record::text)""").execute().map(rows -> {
            Map<Long, Long> since = new HashMap<>();
            rows.forEach(row -> since.put(row.getLong(0), row.getLong(1)));
            changes.replaceAll(change -> change instanceof Change.PutJob put && since.containsKey(put.id())
                    ? held(put.job(), requireNonNull(since.get(put.id())))
                    : change);
            return changes;
        });
    }

    private static Change held(Job job, long since) {
        return new Change.PutJob(SetAside.marked(
                job.activeRun().isPresent() ? job.pending(since) : job,
                "the database refused its latest record, so it may have run or been deleted",
                since));
    }

    /** A placeholder is on no node, so the run of the job that it stands for is killed, and must stop counting in reports. */
    private Future<?> endLostRuns() {
        List<Long> ids = new ArrayList<>();
        forEachJob(job -> {
            if (SetAside.isMarked(job)) {
                ids.add(job.id());
            }
        });
        return ids.isEmpty()
                ? Future.succeededFuture()
                : from.preparedQuery("""
                        UPDATE partita.stretches SET ended = greatest(started, extract(epoch FROM now())::int8)
                        WHERE job_id = ANY ($1) AND ended IS NULL""").execute(Tuple.tuple().addArrayOfLong(ids.toArray(Long[]::new)));
    }

    private Future<?> loadBooks() {
        return load(
                        "SELECT scheduler, entity, amount, extract(epoch FROM as_of)::int8 FROM partita.fairshare_accounts",
                        row -> StoredRecords.attempt(
                                "a fairshare account",
                                () -> new Change.PutAccount(new Account(
                                        row.getString(0), row.getString(1), row.getDouble(2), row.getLong(3)))))
                .compose(done -> load(
                        "SELECT budget, holder, extract(epoch FROM since)::int8, amount FROM partita.budget_spending",
                        row -> StoredRecords.attempt(
                                "a budget's spending",
                                () -> new Change.PutSpending(new Spending(
                                        row.getString(0),
                                        Holder.parse(row.getString(1)),
                                        row.getLong(2),
                                        row.getDouble(3))))))
                .compose(done -> load(
                        "SELECT record::text FROM partita.blocked_clocks",
                        row -> StoredRecords.read(
                                        "a clock of blocked jobs",
                                        row.getString(0),
                                        BlockedClock.class,
                                        clock -> requireNonNull(clock.jobs()))
                                .map(Change.PutBlockedClock::new)))
                .compose(done -> load(
                        "SELECT record::text FROM partita.recent_runs",
                        row -> StoredRecords.read(
                                        "a user's recent runs",
                                        row.getString(0),
                                        RecentRuns.class,
                                        runs -> requireNonNull(runs.seconds()))
                                .map(Change.PutRecentRuns::new)));
    }

    /** A job may have ended before all that depend on it had taken that in. One that was erased is loaded as such. */
    private Future<?> loadAwaited(IntFunction<Future<?>> progress) {
        Map<Long, Job> dependentOf = new HashMap<>();
        forEachJob(job -> job.dependencies().named().forEach(parent -> dependentOf.put(parent.job(), job)));
        forEachJob(job -> dependentOf.remove(job.id()));
        return loadAwaited(dependentOf.keySet().toArray(Long[]::new), 0, dependentOf, progress);
    }

    private Future<Void> loadAwaited(
            Long[] ids, int first, Map<Long, Job> dependentOf, IntFunction<Future<?>> progress) {
        if (first >= ids.length) {
            return Future.succeededFuture();
        }
        int next = Math.min(ids.length, first + ENDED_JOBS_A_PAGE);
        return from.preparedQuery("SELECT " + StoredRecords.JOB_COLUMNS
                        + " FROM unnest($1::int8[]) AS id LEFT JOIN partita.jobs USING (id)")
                .execute(Tuple.tuple().addArrayOfLong(Arrays.copyOfRange(ids, first, next)))
                .map(rows -> add(rows, row -> Optional.of(ended(row, requireNonNull(dependentOf.get(row.getLong(1)))))))
                .compose(added -> next / JOBS_A_PAGE == first / JOBS_A_PAGE
                        ? Future.succeededFuture()
                        : progress.apply(changes.size()).mapEmpty())
                .compose(extended -> loadAwaited(ids, next, dependentOf, progress));
    }

    /** Only how it ended matters, so its run and its own spec, which may be large, are not kept. */
    private static Change ended(Row row, Job dependent) {
        if (row.getString(0) == null) {
            return new Change.RemoveJob(row.getLong(1));
        }
        Job job = StoredRecords.job(row);
        return new Change.PutJob(job.outcome()
                .map(outcome ->
                        job.withSpec(dependent.spec()).in(new JobState.Finished(null, outcome), job.modifiedAt()))
                .orElse(job));
    }

    private void forEachJob(Consumer<Job> action) {
        for (Change change : changes) {
            if (change instanceof Change.PutJob put) {
                action.accept(put.job());
            }
        }
    }

    private Future<Void> loadJobs(IntFunction<Future<?>> progress) {
        return Future.future(done -> loadJobs(pageAfter(-1), progress, done));
    }

    /** PostgreSQL reads the next page while all cores parse this one. A chain of futures would keep every page until the last. */
    private void loadJobs(Future<List<Row>> page, IntFunction<Future<?>> progress, Promise<Void> done) {
        page.onFailure(done::fail).onSuccess(rows -> {
            Future<List<Row>> next = rows.size() < JOBS_A_PAGE
                    ? null
                    : pageAfter(rows.get(rows.size() - 1).getLong(1));
            vertx.executeBlocking(() -> rows.parallelStream().map(Loader::job).toList(), false)
                    .map(changes::addAll)
                    .compose(parsed -> next == null
                            ? Future.succeededFuture()
                            : progress.apply(changes.size()).mapEmpty())
                    .onFailure(done::fail)
                    .onSuccess(extended -> {
                        if (next == null) {
                            done.complete();
                        } else {
                            loadJobs(next, progress, done);
                        }
                    });
        });
    }

    private Future<List<Row>> pageAfter(long id) {
        return from.preparedQuery("SELECT " + StoredRecords.JOB_COLUMNS
                        + " FROM partita.jobs WHERE finished_at IS NULL AND id > $1 ORDER BY id LIMIT $2")
                .execute(Tuple.of(id, JOBS_A_PAGE))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .map(rows -> rows.stream().toList());
    }

    private Future<?> load(String sql, Function<Row, Optional<Change>> read) {
        return from.query(sql).execute().map(rows -> add(rows, read));
    }

    private boolean add(RowSet<Row> rows, Function<Row, Optional<Change>> read) {
        return changes.addAll(rows.stream().map(read).flatMap(Optional::stream).toList());
    }

    private static Change job(Row row) {
        return new Change.PutJob(StoredRecords.job(row));
    }
}
