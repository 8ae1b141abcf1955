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
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.AttributeEditor;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.limit.LimitEntity;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.BlockedClock;
import org.partita.core.state.BudgetSpending;
import org.partita.core.state.Change;
import org.partita.core.state.FairshareAccount;
import org.partita.core.state.MutableClusterState;
import org.partita.core.state.RecentRuns;

/** Loads the live state once, as the list of changes that rebuilds it. */
final class StateLoader {
    private static final long TIMEOUT_SECONDS = 30;

    /** The page size depends on the heap, because two pages are in memory at a time, as text. */
    private static final int JOBS_PER_PAGE =
            (int) Math.min(10_000, Runtime.getRuntime().maxMemory() >> 17);

    /** These pages are small, because no quota bounds the size of jobs that have ended. */
    private static final int ENDED_JOBS_PER_PAGE = 16;

    private final Vertx vertx;
    private final SqlConnection connection;
    private final List<Change> changes = new ArrayList<>();
    private final Map<String, String> unreadable = new HashMap<>();

    StateLoader(Vertx vertx, SqlConnection connection) {
        this.vertx = vertx;
        this.connection = connection;
    }

    /**
     * Reports the number of changes read after each page of jobs and at the end, and waits for the callback's future
     * each time.
     */
    Future<List<Change>> loadAll(List<FeatureTables> featureTables, IntFunction<Future<?>> progress) {
        return loadObjects()
                .compose(done -> loadUsage())
                .compose(done -> load("SELECT record::text, id FROM partita.reservations", this::reservation))
                .compose(done -> loadJobs(progress))
                .map(done -> restoreArrays())
                .compose(done -> holdStaleJobs())
                .compose(done -> Future.all(featureTables.stream()
                        .map(tables -> tables.afterLoad(connection, changes))
                        .toList()))
                .compose(done -> loadEndedDependencies(progress))
                .compose(done -> progress.apply(changes.size()))
                .map(changes);
    }

    Map<String, String> unreadable() {
        return unreadable;
    }

    /** Loads the configuration and the latest jobs. */
    Future<List<Change>> loadSample() {
        return loadObjects()
                .compose(done -> load(
                        "SELECT " + StoredRecordReader.JOB_COLUMNS + " FROM partita.jobs ORDER BY id DESC LIMIT 100",
                        row -> Optional.of(job(row))))
                .map(changes);
    }

    private Future<?> loadObjects() {
        String objects = Arrays.stream(ObjectKind.values())
                .map(kind ->
                        "SELECT record::text, name, '" + kind + "', created_revision FROM partita." + kind.plural())
                .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY created_revision"));
        List<ConfigObject> placeholders = new ArrayList<>();
        return load(objects, row -> {
                    ObjectKind kind = ObjectKind.valueOf(row.getString(2));
                    String name = row.getString(1);
                    return Optional.of(new Change.PutObject(StoredRecordReader.readObject(kind, name, row.getString(0))
                            .orElseGet(() -> {
                                unreadable.put(
                                        kind.keyword() + " " + name,
                                        StoredRecordReader.UNREADABLE + ", so it is closed and has lost its settings");
                                ConfigObject placeholder = StoredRecordReader.placeholder(kind, name);
                                placeholders.add(placeholder);
                                return placeholder;
                            })));
                })
                .compose(done -> {
                    // Placeholders are restored in order of creation, so that a resource has its type before a rule
                    // names it.
                    Future<?> scoped = Future.succeededFuture();
                    for (ConfigObject placeholder : placeholders) {
                        scoped = scoped.compose(earlier -> restoreScope(placeholder));
                    }
                    return scoped;
                });
    }

    /**
     * Recovers from the log of configuration changes what an unreadable object applied to. If the log has nothing
     * usable about a rule, the rule applies to everything.
     */
    private Future<?> restoreScope(ConfigObject placeholder) {
        return connection
                .preparedQuery("""
                        SELECT DISTINCT ON (attribute) attribute, new_value FROM partita.config_changes
                        WHERE kind = $1 AND name = $2 AND split_part(attribute, '.', 1) = ANY ($3) ORDER BY attribute, id DESC""")
                .execute(Tuple.of(
                        placeholder.kind().keyword(),
                        placeholder.name(),
                        StoredRecordReader.scopeAttributes(placeholder.kind()).stream()
                                .map(Attribute::name)
                                .toArray(String[]::new)))
                .map(rows -> {
                    List<AttributeEdit> edits = rows.stream()
                            .filter(row -> row.getString(1) != null)
                            .map(row -> AttributeEdit.set(row.getString(0), row.getString(1)))
                            .toList();
                    ResourceCatalog catalog = new ResourceCatalog(changes.stream()
                            .flatMap(change -> change instanceof Change.PutObject putObject
                                            && putObject.object() instanceof CustomResource resource
                                    ? Stream.of(resource.definition())
                                    : Stream.empty())
                            .toList());
                    StoredRecordReader.tryRead(
                                    "the changes to " + UnreadableMark.subject(placeholder),
                                    () -> new AttributeEditor(catalog, Role.MANAGER).apply(placeholder, edits))
                            .ifPresent(scoped -> changes.set(
                                    changes.indexOf(new Change.PutObject(placeholder)), new Change.PutObject(scoped)));
                    return changes;
                });
    }

    private Optional<Change> reservation(Row row) {
        String subject = "reservation " + row.getLong(1);
        Optional<Reservation> read = StoredRecordReader.read(
                subject,
                row.getString(0),
                Reservation.class,
                each -> new MutableClusterState().apply(new Change.PutReservation(each)));
        if (read.isEmpty()) {
            unreadable.put(subject, StoredRecordReader.UNREADABLE + ", so it holds no nodes");
        }
        return read.map(Change.PutReservation::new);
    }

    /** A placeholder for a job that has live subjobs must be an array, because they report their ends to it. */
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
                                .withArray(JobArray.of(ArrayIndices.of(requireNonNull(subjobs.get(put.id()))
                                                .build()))
                                        .exhausted()))
                        : change);
        return changes;
    }

    /**
     * Holds the jobs whose stored record is stale. If the database has refused every newer record of a job, the stored
     * one says that it has yet to run or end, and it would be started again.
     */
    private Future<?> holdStaleJobs() {
        return connection.query("""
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
        return new Change.PutJob((job.activeRun().isPresent() ? job.withPendingState(since) : job)
                .afterSetAside("the database refused its latest record, so it may have run or been deleted", since));
    }

    private Future<?> loadUsage() {
        return load(
                        "SELECT scheduler, entity, amount, extract(epoch FROM as_of)::int8 FROM partita.fairshare_accounts",
                        row -> StoredRecordReader.tryRead(
                                "a fairshare account",
                                () -> new Change.PutAccount(new FairshareAccount(
                                        row.getString(0), row.getString(1), row.getDouble(2), row.getLong(3)))))
                .compose(done -> load(
                        "SELECT budget, holder, extract(epoch FROM since)::int8, amount FROM partita.budget_spending",
                        row -> StoredRecordReader.tryRead(
                                "a budget's spending",
                                () -> new Change.PutSpending(new BudgetSpending(
                                        row.getString(0),
                                        LimitEntity.parse(row.getString(1)),
                                        row.getLong(2),
                                        row.getDouble(3))))))
                .compose(done -> load(
                        "SELECT record::text FROM partita.blocked_clocks",
                        row -> StoredRecordReader.read(
                                        "a clock of blocked jobs",
                                        row.getString(0),
                                        BlockedClock.class,
                                        clock -> requireNonNull(clock.jobs()))
                                .map(Change.PutBlockedClock::new)))
                .compose(done -> load(
                        "SELECT record::text FROM partita.recent_runs",
                        row -> StoredRecordReader.read(
                                        "a user's recent runs",
                                        row.getString(0),
                                        RecentRuns.class,
                                        runs -> requireNonNull(runs.seconds()))
                                .map(Change.PutRecentRuns::new)));
    }

    /**
     * Loads the finished jobs that live jobs still depend on, because a job may have ended before all its dependents
     * had processed that. An erased job is loaded as a removal.
     */
    private Future<?> loadEndedDependencies(IntFunction<Future<?>> progress) {
        Map<Long, Job> dependentOf = new HashMap<>();
        forEachJob(job -> job.dependencies().named().forEach(parent -> dependentOf.put(parent.job(), job)));
        forEachJob(job -> dependentOf.remove(job.id()));
        return loadEndedDependencies(dependentOf.keySet().toArray(Long[]::new), 0, dependentOf, progress);
    }

    private Future<Void> loadEndedDependencies(
            Long[] ids, int first, Map<Long, Job> dependentOf, IntFunction<Future<?>> progress) {
        if (first >= ids.length) {
            return Future.succeededFuture();
        }
        int next = Math.min(ids.length, first + ENDED_JOBS_PER_PAGE);
        return connection
                .preparedQuery("SELECT " + StoredRecordReader.JOB_COLUMNS
                        + " FROM unnest($1::int8[]) AS id LEFT JOIN partita.jobs USING (id)")
                .execute(Tuple.tuple().addArrayOfLong(Arrays.copyOfRange(ids, first, next)))
                .map(rows -> add(rows, row -> Optional.of(ended(row, requireNonNull(dependentOf.get(row.getLong(1)))))))
                .compose(added -> next / JOBS_PER_PAGE == first / JOBS_PER_PAGE
                        ? Future.succeededFuture()
                        : progress.apply(changes.size()).mapEmpty())
                .compose(extended -> loadEndedDependencies(ids, next, dependentOf, progress));
    }

    /** Only the job's outcome matters, so its run and its own spec, which may be large, are not kept. */
    private static Change ended(Row row, Job dependent) {
        if (row.getString(0) == null) {
            return new Change.RemoveJob(row.getLong(1));
        }
        Job job = StoredRecordReader.readJob(row);
        return new Change.PutJob(job.outcome()
                .map(outcome -> job.withSpec(dependent.spec())
                        .withState(new JobState.Finished(null, outcome), job.modifiedAt()))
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

    /**
     * PostgreSQL reads the next page while all cores parse this one. Callbacks are used because a chain of futures
     * would keep every page in memory until the last.
     */
    private void loadJobs(Future<List<Row>> page, IntFunction<Future<?>> progress, Promise<Void> done) {
        page.onFailure(done::fail).onSuccess(rows -> {
            Future<List<Row>> next = rows.size() < JOBS_PER_PAGE
                    ? null
                    : pageAfter(rows.get(rows.size() - 1).getLong(1));
            vertx.executeBlocking(
                            () -> rows.parallelStream().map(StateLoader::job).toList(), false)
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
        return connection
                .preparedQuery("SELECT " + StoredRecordReader.JOB_COLUMNS
                        + " FROM partita.jobs WHERE finished_at IS NULL AND id > $1 ORDER BY id LIMIT $2")
                .execute(Tuple.of(id, JOBS_PER_PAGE))
                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .map(rows -> rows.stream().toList());
    }

    private Future<?> load(String sql, Function<Row, Optional<Change>> read) {
        return connection.query(sql).execute().map(rows -> add(rows, read));
    }

    private boolean add(RowSet<Row> rows, Function<Row, Optional<Change>> read) {
        return changes.addAll(rows.stream().map(read).flatMap(Optional::stream).toList());
    }

    private static Change job(Row row) {
        return new Change.PutJob(StoredRecordReader.readJob(row));
    }
}
