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
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.Home;
import org.partita.core.home.Versioned;
import org.partita.core.json.Json;
import org.partita.server.postgres.DatabaseConnector;
import org.partita.server.postgres.Failures;
import org.partita.server.postgres.Migrations;
import org.partita.server.writer.DataError;
import org.partita.server.writer.Store;

/** The writer's one connection to PostgreSQL. */
public final class PgStore implements Store {
    public static final int LEASE_SECONDS = 6;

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
            UPDATE partita.lease SET expires_at = clock_timestamp() + $2::int * interval '1 second' WHERE epoch = $1
            RETURNING epoch, revision, next_job_id""";

    /** Another server holds the lease. */
    public static final class LeaseTaken extends RuntimeException {
        LeaseTaken() {
            super("another server is using this database");
        }
    }

    private final Vertx vertx;
    private final DatabaseConnector connector;
    private final String holder;
    private final Patience patience;
    private final Timer commitTime;
    private final DistributionSummary batchSize;
    private @Nullable SqlConnection connection;
    private boolean connectionIsIdle;
    private int lastChanges;
    private volatile long leaseEnd = System.nanoTime();

    /**
     * Makes a store that has yet to be opened.
     *
     * @param holder names this server's home. The home's file lock shows that an earlier server of that name is dead, so
     *     its lease need not run out
     */
    public PgStore(Vertx vertx, DatabaseConnector connector, String holder, MeterRegistry metrics) {
        this.vertx = vertx;
        this.connector = connector.with(Queries.KEPT_PLANS).with(Map.of("work_mem", "64MB"));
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
        new Loader(vertx, requireNonNull(connection)).sample().onSuccess(changes -> changes.forEach(Json::bytes));
    }

    @Override
    public Future<Contents> reload(long epoch) {
        SqlConnection from = requireNonNull(connection);
        return extendLease(from, epoch, LEASE_SECONDS)
                .compose(rows -> load(from, rows.iterator().next()));
    }

    @Override
    public Future<Void> commit(Batch batch) {
        Timer.Sample started = Timer.start();
        // The writer announces the last batch during this commit, and can renew nothing until it has.
        int changes = Math.max(batch.entries().size(), lastChanges);
        lastChanges = batch.entries().size();
        int seconds = secondsFor(batch, changes);
        return leasing(seconds, () -> send(batch, seconds))
                .onSuccess(rows -> {
                    started.stop(commitTime);
                    batchSize.record(batch.entries().size());
                })
                .mapEmpty();
    }

    @Override
    public Future<Void> tryOut(Batch batch) {
        SqlConnection on = requireNonNull(connection);
        int seconds = secondsFor(batch, batch.entries().size());
        // A trial renews nothing, and a search may take many.
        boolean leaseSuffices = leaseEnd - System.nanoTime() > TimeUnit.SECONDS.toNanos(seconds - LEASE_SECONDS / 2);
        return (leaseSuffices ? Future.succeededFuture() : extendLease(on, batch.epoch(), seconds))
                .compose(leased -> patience.within(
                        seconds,
                        on.query("BEGIN")
                                .execute()
                                .compose(begun -> send(batch, seconds))
                                .eventually(() -> on.query("ROLLBACK").execute())))
                .mapEmpty();
    }

    private static int secondsFor(Batch batch, int changes) {
        long bytes = batch.entries().stream()
                .mapToLong(entry -> entry.payload() == null ? 0 : Payloads.size(entry.payload()))
                .sum();
        return (int) (LEASE_SECONDS + changes / CHANGES_A_SECOND + bytes / BYTES_A_SECOND);
    }

    private Future<RowSet<Row>> send(Batch batch, int leaseSeconds) {
        CommitStatement statement;
        try {
            statement = new CommitStatement(batch, leaseSeconds);
        } catch (RuntimeException e) {
            return Future.failedFuture(new DataError(Failures.cause(e)));
        }
        return requireNonNull(connection)
                .preparedQuery(statement.sql())
                .execute(statement.parameters())
                .recover(failure -> Future.failedFuture(
                        Failures.ofData(failure).<Throwable>map(DataError::new).orElse(failure)));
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
        Future<SqlConnection> connecting = connector.connect(vertx);
        return connecting
                .timeout(LEASE_SECONDS, TimeUnit.SECONDS)
                .onFailure(late -> connecting.onSuccess(SqlConnection::close))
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

    private Future<Contents> load(SqlConnection from, Row lease) {
        long epoch = lease.getLong(0);
        Loader loader = new Loader(vertx, from);
        // Else two servers would take turns at a load that outlasts the lease.
        return loader.all(loaded -> extendLease(from, epoch, LEASE_SECONDS + loaded / LOADED_A_SECOND))
                .map(changes -> new Contents(epoch, lease.getLong(1), lease.getLong(2), changes, loader.unreadable()));
    }

    private Future<RowSet<Row>> extendLease(SqlConnection on, long epoch, int seconds) {
        return leasing(seconds, () -> on.preparedQuery(EXTEND_LEASE).execute(Tuple.of(epoch, seconds)));
    }
}
