package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.json.Json;
import org.partita.server.state.writer.RejectedDataException;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.postgres.DatabaseConnector;
import org.partita.server.store.postgres.DatabaseErrors;
import org.partita.server.store.postgres.SchemaMigrations;

/**
 * The writer's single connection to PostgreSQL. It takes the lease, loads the state and commits batches, and each
 * commit renews the lease.
 */
public final class PgStore implements StateStore {
    public static final int LEASE_SECONDS = 6;

    // A large commit or load gets a longer lease and timeout. These rates are well below the measured ones.
    private static final int CHANGES_PER_SECOND = 2000;
    private static final int BYTES_PER_SECOND = 2 << 20;
    private static final int LOADED_PER_SECOND = 20_000;

    /** A site may have turned synchronous_commit off, which could lose an acknowledged job. */
    private static final String FORCE_SYNCHRONOUS_COMMIT =
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

    private static final String TAKE_LEASE = """
            UPDATE partita.lease
            SET epoch = epoch + 1, holder = $1, expires_at = clock_timestamp() + $2::int * interval '1 second'
            WHERE holder = $1 OR expires_at < clock_timestamp()
            RETURNING epoch, revision, next_job_id""";

    private static final String EXTEND_LEASE = """
            UPDATE partita.lease SET expires_at = clock_timestamp() + $2::int * interval '1 second' WHERE epoch = $1
            RETURNING epoch, revision, next_job_id""";

    /** Another server holds the lease. */
    public static final class LeaseTakenException extends RuntimeException {
        LeaseTakenException() {
            super("another server is using this database");
        }
    }

    private final Vertx vertx;
    private final DatabaseConnector connector;
    private final String leaseHolder;
    private final List<FeatureTables> featureTables;
    private final DatabaseTimeout databaseTimeout;
    private final Timer commitTime;
    private final DistributionSummary batchSize;
    private @Nullable SqlConnection connection;
    private boolean connectionIsIdle;
    private int lastChanges;
    private volatile long leaseEnd = System.nanoTime();

    /**
     * Creates a store that is not open yet.
     *
     * @param leaseHolder identifies this server's home. The home's file lock proves that an earlier server of that name
     *     is dead, so its lease can be taken before it expires
     */
    public PgStore(
            Vertx vertx,
            DatabaseConnector connector,
            String leaseHolder,
            List<FeatureTables> featureTables,
            MeterRegistry metrics) {
        this.vertx = vertx;
        this.connector =
                connector.withSettings(QueryPool.CACHED_PLAN_SETTINGS).withSettings(Map.of("work_mem", "64MB"));
        this.leaseHolder = leaseHolder;
        this.featureTables = featureTables;
        databaseTimeout = new DatabaseTimeout(vertx, TimeUnit.SECONDS.toMillis(1));
        commitTime = metrics.timer("partita.commit");
        batchSize = metrics.summary("partita.commit.changes");
    }

    /** Returns the name under which a home's server holds the lease. */
    public static String leaseHolder(Home home) {
        return home.hostName() + ":" + home.root();
    }

    /**
     * Returns true while no other server can have taken over. The lease is counted from before the request that renewed
     * it. This method is thread-safe.
     */
    public boolean holdsLease() {
        return leaseEnd - System.nanoTime() > 0;
    }

    @Override
    public Future<LoadedState> open() {
        // A standby retries the lease repeatedly, and reuses one connection for that.
        Future<SqlConnection> connected = connectionIsIdle ? Future.succeededFuture(connection) : connect();
        connectionIsIdle = false;
        return connected
                .compose(PgStore::requireKnownSchema)
                .compose(opened -> runLeaseStatement(
                                LEASE_SECONDS,
                                () -> opened.preparedQuery(TAKE_LEASE).execute(Tuple.of(leaseHolder, LEASE_SECONDS)))
                        .andThen(taken -> connectionIsIdle = taken.cause() instanceof LeaseTakenException)
                        .compose(rows -> load(opened, rows.iterator().next())));
    }

    /** Loads a sample and discards it, because a JVM's first load takes seconds that should not delay a takeover. */
    public void warmUp() {
        new StateLoader(vertx, requireNonNull(connection))
                .loadSample()
                .onSuccess(changes -> changes.forEach(Json::bytes));
    }

    @Override
    public Future<LoadedState> reload(long epoch) {
        SqlConnection from = requireNonNull(connection);
        return extendLease(from, epoch, LEASE_SECONDS)
                .compose(rows -> load(from, rows.iterator().next()));
    }

    @Override
    public Future<Void> commit(Batch batch) {
        Timer.Sample started = Timer.start();
        // The lease also covers the previous batch's size: the writer announces that batch during this commit, and
        // cannot renew the lease until it has finished.
        int changes = Math.max(batch.entries().size(), lastChanges);
        lastChanges = batch.entries().size();
        int seconds = leaseSecondsFor(batch, changes);
        return runLeaseStatement(seconds, () -> send(batch, seconds))
                .onSuccess(rows -> {
                    started.stop(commitTime);
                    batchSize.record(batch.entries().size());
                })
                .mapEmpty();
    }

    @Override
    public Future<Void> trialCommit(Batch batch) {
        SqlConnection on = requireNonNull(connection);
        int seconds = leaseSecondsFor(batch, batch.entries().size());
        // A trial is rolled back and so does not renew the lease, and the search for a refused change may need many
        // trials.
        boolean leaseSuffices = leaseEnd - System.nanoTime() > TimeUnit.SECONDS.toNanos(seconds - LEASE_SECONDS / 2);
        return (leaseSuffices ? Future.succeededFuture() : extendLease(on, batch.epoch(), seconds))
                .compose(leased -> databaseTimeout.within(
                        seconds,
                        on.query("BEGIN")
                                .execute()
                                .compose(begun -> send(batch, seconds))
                                .eventually(() -> on.query("ROLLBACK").execute())))
                .mapEmpty();
    }

    private static int leaseSecondsFor(Batch batch, int changes) {
        long bytes = batch.entries().stream()
                .mapToLong(
                        entry -> entry.payload() == null ? 0 : entry.payload().size())
                .sum();
        return (int) (LEASE_SECONDS + changes / CHANGES_PER_SECOND + bytes / BYTES_PER_SECOND);
    }

    private Future<RowSet<Row>> send(Batch batch, int leaseSeconds) {
        CommitStatement statement;
        try {
            statement = new CommitStatement(batch, featureTables, leaseSeconds);
        } catch (RuntimeException e) {
            return Future.failedFuture(new RejectedDataException(DatabaseErrors.rootCauseMessage(e)));
        }
        return requireNonNull(connection)
                .preparedQuery(statement.sql())
                .execute(statement.parameters())
                .recover(failure -> Future.failedFuture(DatabaseErrors.dataErrorMessage(failure)
                        .<Throwable>map(RejectedDataException::new)
                        .orElse(failure)));
    }

    /** A later version may have migrated the database since this server started. */
    private static Future<SqlConnection> requireKnownSchema(SqlConnection on) {
        return on.query(SchemaMigrations.VERSION_SQL)
                .execute()
                .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                .map(rows -> {
                    FormatVersion.SCHEMA.requireSupported(rows.iterator().next().getString(0), "the database");
                    return on;
                });
    }

    private Future<SqlConnection> connect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
        Future<SqlConnection> connecting = connector.connect(vertx);
        return connecting
                .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                .onFailure(late -> connecting.onSuccess(SqlConnection::close))
                .compose(opened -> {
                    connection = opened;
                    return opened.query(FORCE_SYNCHRONOUS_COMMIT)
                            .execute()
                            .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                            .map(opened);
                });
    }

    /** Runs a statement that sets the lease to this many seconds, with a timeout of the same length. */
    private Future<RowSet<Row>> runLeaseStatement(int seconds, Supplier<Future<RowSet<Row>>> statement) {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        return databaseTimeout
                .within(seconds, Future.succeededFuture().compose(none -> statement.get()))
                .compose(rows -> rows.rowCount() == 0
                        ? Future.failedFuture(new LeaseTakenException())
                        : Future.succeededFuture(rows))
                .andThen(renewed -> leaseEnd = renewed.succeeded() ? end : leaseEnd);
    }

    private Future<LoadedState> load(SqlConnection from, Row lease) {
        long epoch = lease.getLong(0);
        StateLoader loader = new StateLoader(vertx, from);
        // The lease is extended during the load. Otherwise two servers would keep taking it from each other if a load
        // outlasts it.
        return loader.loadAll(
                        featureTables, loaded -> extendLease(from, epoch, LEASE_SECONDS + loaded / LOADED_PER_SECOND))
                .map(changes ->
                        new LoadedState(epoch, lease.getLong(1), lease.getLong(2), changes, loader.unreadable()));
    }

    private Future<RowSet<Row>> extendLease(SqlConnection on, long epoch, int seconds) {
        return runLeaseStatement(seconds, () -> on.preparedQuery(EXTEND_LEASE).execute(Tuple.of(epoch, seconds)));
    }
}
