package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgConnection;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.home.Home;
import org.partita.core.home.Versioned;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;
import org.partita.server.postgres.Migrations;
import org.partita.server.writer.Store;

/** The writer's one connection to PostgreSQL. */
public final class PgStore implements Store {
    public static final int LEASE_SECONDS = 6;

    private static final long PATIENCE_SECONDS = 30;
    private static final int JOBS_A_PAGE = 10_000;

    // A large commit or load gets more time than the lease, at rates well below those measured.
    private static final int CHANGES_A_SECOND = 2000;
    private static final int BYTES_A_SECOND = 2 << 20;
    private static final int LOADED_A_SECOND = 20_000;

    /** A site may have turned synchronous_commit off, and then a job could be lost. */
    private static final String BE_DURABLE =
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

    private static final String TAKE_LEASE = """
            UPDATE partita.lease
            SET epoch = epoch + 1, holder = $1, expires_at = clock_timestamp() + $2::int * interval '1 second'
            WHERE holder = $1 OR expires_at < clock_timestamp()
            RETURNING epoch, revision, next_job_id""";

    private static final String EXTEND_LEASE = """
            UPDATE partita.lease SET expires_at = clock_timestamp() + $2::int * interval '1 second' WHERE epoch = $1""";

    /** Another server holds the lease. */
    public static final class LeaseTaken extends RuntimeException {
        LeaseTaken() {
            super("another server is using this database");
        }
    }

    private final Vertx vertx;
    private final PgConnectOptions options;
    private final String holder;
    private final Patience patience;
    private final Timer commitTime;
    private final DistributionSummary batchSize;
    private @Nullable SqlConnection connection;
    private boolean connectionIsIdle;
    private volatile long leaseEnd = System.nanoTime();

    /**
     * Makes a store that has yet to be opened.
     *
     * @param holder names this server's home. The home's file lock shows that an earlier server of that name is dead, so
     *     its lease need not run out
     */
    public PgStore(Vertx vertx, PgConnectOptions options, String holder, MeterRegistry metrics) {
        this.vertx = vertx;
        this.options = new PgConnectOptions(options)
                .setCachePreparedStatements(true)
                .setPreparedStatementCacheSqlFilter(sql -> true);
        Queries.KEPT_PLANS.forEach(this.options::addProperty);
        this.options.addProperty("work_mem", "64MB");
        this.holder = holder;
        patience = new Patience(vertx, TimeUnit.SECONDS.toMillis(1));
        commitTime = metrics.timer("partita.commit");
        batchSize = metrics.summary("partita.commit.changes");
    }

    /** What the lease calls the server of a home. */
    public static String holder(Home home) {
        return home.hostName() + ":" + home.root();
    }

    /** Whether no other server can have taken over. It is counted from before the request that renewed the lease. Any thread may ask. */
    public boolean holdsLease() {
        return leaseEnd - System.nanoTime() > 0;
    }

    @Override
    public Future<Contents> open() {
        // A standby asks again and again, on one connection.
        Future<SqlConnection> connected = connectionIsIdle ? Future.succeededFuture(connection) : connect();
        connectionIsIdle = false;
        return connected
                .compose(PgStore::requireKnownSchema)
                .compose(opened -> leasing(
                                LEASE_SECONDS,
                                () -> opened.preparedQuery(TAKE_LEASE).execute(Tuple.of(holder, LEASE_SECONDS)))
                        .andThen(taken -> connectionIsIdle = taken.cause() instanceof LeaseTaken)
                        .compose(rows -> load(opened, rows.iterator().next())));
    }

    /** Reads a sample and drops it, since a JVM's first load takes seconds that a takeover should not. */
    public void rehearse() {
        SqlConnection from = requireNonNull(connection);
        List<Change> changes = new ArrayList<>();
        loadObjects(from, changes)
                .compose(done -> from.query("SELECT record::text FROM partita.jobs ORDER BY id DESC LIMIT 100")
                        .execute())
                .onSuccess(rows ->
                        rows.forEach(row -> changes.add(new Change.PutJob(Json.read(row.getString(0), Job.class)))))
                .onSuccess(done -> changes.forEach(Json::bytes));
    }

    @Override
    public Future<Void> commit(Batch batch) {
        Timer.Sample started = Timer.start();
        long bytes = batch.entries().stream()
                .mapToLong(entry -> entry.payload() == null ? 0 : Payloads.size(entry.payload()))
                .sum();
        int seconds = (int) (LEASE_SECONDS + batch.entries().size() / CHANGES_A_SECOND + bytes / BYTES_A_SECOND);
        return leasing(seconds, () -> {
                    CommitStatement statement = new CommitStatement(batch, seconds);
                    return requireNonNull(connection)
                            .preparedQuery(statement.sql())
                            .execute(statement.parameters());
                })
                .onSuccess(rows -> {
                    started.stop(commitTime);
                    batchSize.record(batch.entries().size());
                })
                .mapEmpty();
    }

    /** A later version may have migrated the database since this server started. */
    private static Future<SqlConnection> requireKnownSchema(SqlConnection on) {
        return on.query(Migrations.VERSION)
                .execute()
                .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                .map(rows -> {
                    Versioned.SCHEMA.require(rows.iterator().next().getString(0), "the database");
                    return on;
                });
    }

    private Future<SqlConnection> connect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
        Future<PgConnection> connecting = PgConnection.connect(vertx, options);
        return connecting
                .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                .onFailure(late -> connecting.onSuccess(PgConnection::close))
                .compose(opened -> {
                    connection = opened;
                    return opened.query(BE_DURABLE)
                            .execute()
                            .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                            .map(opened);
                });
    }

    /** Runs a statement that sets the lease to so many seconds, and waits no longer than that. */
    private Future<RowSet<Row>> leasing(int seconds, Supplier<Future<RowSet<Row>>> statement) {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        return patience.within(seconds, Future.succeededFuture().compose(none -> statement.get()))
                .compose(rows ->
                        rows.rowCount() == 0 ? Future.failedFuture(new LeaseTaken()) : Future.succeededFuture(rows))
                .andThen(renewed -> leaseEnd = renewed.succeeded() ? end : leaseEnd);
    }

    /** Else two servers would take turns at a load that outlasts the lease. */
    private Future<?> extendLease(SqlConnection on, long epoch, int loaded) {
        int seconds = LEASE_SECONDS + loaded / LOADED_A_SECOND;
        return leasing(seconds, () -> on.preparedQuery(EXTEND_LEASE).execute(Tuple.of(epoch, seconds)));
    }

    private Future<Contents> load(SqlConnection from, Row lease) {
        List<Change> changes = new ArrayList<>();
        return loadObjects(from, changes)
                .compose(done -> loadBooks(from, changes))
                .compose(done -> from.query("SELECT record::text FROM partita.reservations")
                        .execute())
                .onSuccess(rows -> rows.forEach(
                        row -> changes.add(new Change.PutReservation(Json.read(row.getString(0), Reservation.class)))))
                .compose(done -> loadJobs(from, lease.getLong(0), pageAfter(from, -1), changes))
                .compose(done -> loadAwaited(from, changes))
                .compose(done -> extendLease(from, lease.getLong(0), changes.size()))
                .map(done -> new Contents(lease.getLong(0), lease.getLong(1), lease.getLong(2), changes));
    }

    private static Future<?> loadObjects(SqlConnection from, List<Change> changes) {
        String objects = Arrays.stream(Kind.values())
                .map(kind -> "SELECT record::text, created_revision FROM partita." + kind.plural())
                .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY created_revision"));
        return from.query(objects)
                .execute()
                .onSuccess(rows -> rows.forEach(
                        row -> changes.add(new Change.Put(Json.read(row.getString(0), Configured.class)))));
    }

    private static Future<?> loadBooks(SqlConnection from, List<Change> changes) {
        return from.query(
                        "SELECT scheduler, entity, amount, extract(epoch FROM as_of)::int8 FROM partita.fairshare_accounts")
                .execute()
                .onSuccess(rows -> rows.forEach(row -> changes.add(new Change.PutAccount(
                        new Account(row.getString(0), row.getString(1), row.getDouble(2), row.getLong(3))))))
                .compose(done -> from.query(
                                "SELECT budget, holder, extract(epoch FROM since)::int8, amount FROM partita.budget_spending")
                        .execute())
                .onSuccess(rows -> rows.forEach(row -> changes.add(new Change.PutSpending(new Spending(
                        row.getString(0), Holder.parse(row.getString(1)), row.getLong(2), row.getDouble(3))))))
                .compose(done -> from.query("SELECT record::text FROM partita.recent_runs")
                        .execute())
                .onSuccess(rows -> rows.forEach(
                        row -> changes.add(new Change.PutRecentRuns(Json.read(row.getString(0), RecentRuns.class)))));
    }

    /** A job may have ended before all that depend on it had taken that in. One that was erased is loaded as such. */
    private static Future<?> loadAwaited(SqlConnection from, List<Change> changes) {
        List<Job> live = changes.stream()
                .flatMap(change -> change instanceof Change.PutJob put ? Stream.of(put.job()) : Stream.empty())
                .toList();
        Set<Long> ended = live.stream()
                .flatMap(job -> job.dependencies().named().stream())
                .map(Dependency::job)
                .collect(Collectors.toCollection(HashSet::new));
        live.forEach(job -> ended.remove(job.id()));
        return from.preparedQuery(
                        "SELECT id, record::text FROM unnest($1::int8[]) AS id LEFT JOIN partita.jobs USING (id)")
                .execute(Tuple.tuple().addArrayOfLong(ended.toArray(Long[]::new)))
                .onSuccess(rows -> rows.forEach(row -> changes.add(
                        row.getString(1) == null
                                ? new Change.RemoveJob(row.getLong(0))
                                : new Change.PutJob(Json.read(row.getString(1), Job.class)))));
    }

    /** PostgreSQL reads the next page while all cores parse this one. */
    private Future<Void> loadJobs(SqlConnection from, long epoch, Future<List<Row>> page, List<Change> changes) {
        return page.compose(rows -> {
            Future<List<Row>> next = rows.size() < JOBS_A_PAGE
                    ? null
                    : pageAfter(from, rows.get(rows.size() - 1).getLong(0));
            return vertx.executeBlocking(
                            () -> rows.parallelStream()
                                    .map(row -> new Change.PutJob(Json.read(row.getString(1), Job.class)))
                                    .toList(),
                            false)
                    .map(changes::addAll)
                    .compose(parsed -> next == null
                            ? Future.succeededFuture()
                            : extendLease(from, epoch, changes.size())
                                    .compose(extended -> loadJobs(from, epoch, next, changes)));
        });
    }

    private static Future<List<Row>> pageAfter(SqlConnection from, long id) {
        return from.preparedQuery(
                        "SELECT id, record::text FROM partita.jobs WHERE finished_at IS NULL AND id > $1 ORDER BY id LIMIT $2")
                .execute(Tuple.of(id, JOBS_A_PAGE))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .map(rows -> rows.stream().toList());
    }
}
