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
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;
import org.partita.server.writer.Store;

/** The writer's one connection to PostgreSQL. */
public final class PgStore implements Store {
    public static final int LEASE_SECONDS = 6;

    private static final long PATIENCE_SECONDS = 30;
    private static final int JOBS_A_PAGE = 10_000;
    private static final String TAKE_LEASE = """
            UPDATE partita.lease
            SET epoch = epoch + 1, holder = $1, expires_at = clock_timestamp() + $2::int * interval '1 second'
            WHERE holder = $1 OR expires_at < clock_timestamp()
            RETURNING epoch, revision, next_job_id""";

    /** Another server holds the lease. */
    public static final class LeaseTaken extends RuntimeException {
        LeaseTaken() {
            super("another server is using this database");
        }
    }

    private final Vertx vertx;
    private final PgConnectOptions options;
    private final String holder;
    private final Timer commitTime;
    private final DistributionSummary batchSize;
    private @Nullable SqlConnection connection;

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
        this.holder = holder;
        commitTime = metrics.timer("partita.commit");
        batchSize = metrics.summary("partita.commit.changes");
    }

    @Override
    public Future<Contents> open() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
        return PgConnection.connect(vertx, options)
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .compose(opened -> {
                    connection = opened;
                    // A site may have turned it off for the whole database, and then an acknowledged job could be lost.
                    return opened.query("SELECT set_config('synchronous_commit', 'on', false)"
                                    + " WHERE current_setting('synchronous_commit') = 'off'")
                            .execute()
                            .compose(done -> opened.preparedQuery(TAKE_LEASE).execute(Tuple.of(holder, LEASE_SECONDS)))
                            .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                            .compose(rows -> rows.size() == 0
                                    ? Future.failedFuture(new LeaseTaken())
                                    : load(opened, rows.iterator().next()));
                });
    }

    @Override
    public Future<Void> commit(Batch batch) {
        Timer.Sample started = Timer.start();
        return Future.succeededFuture()
                .compose(none -> {
                    CommitStatement statement = new CommitStatement(batch, LEASE_SECONDS);
                    return requireNonNull(connection)
                            .preparedQuery(statement.sql())
                            .execute(statement.parameters());
                })
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .onSuccess(rows -> {
                    started.stop(commitTime);
                    batchSize.record(batch.entries().size());
                })
                .mapEmpty();
    }

    private static Future<Contents> load(SqlConnection from, Row lease) {
        List<Change> changes = new ArrayList<>();
        String objects = Arrays.stream(Kind.values())
                .map(kind -> "SELECT record::text, created_revision FROM partita." + kind.plural())
                .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY created_revision"));
        return from.query(objects)
                .execute()
                .compose(rows -> {
                    rows.forEach(row -> changes.add(new Change.Put(Json.read(row.getString(0), Configured.class))));
                    return loadBooks(from, changes);
                })
                .compose(done -> from.query("SELECT record::text FROM partita.reservations")
                        .execute())
                .onSuccess(rows -> rows.forEach(
                        row -> changes.add(new Change.PutReservation(Json.read(row.getString(0), Reservation.class)))))
                .compose(done -> loadJobs(from, -1, changes))
                .compose(done -> loadAwaited(from, changes))
                .map(done -> new Contents(lease.getLong(0), lease.getLong(1), lease.getLong(2), changes));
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

    private static Future<Void> loadJobs(SqlConnection from, long after, List<Change> changes) {
        return from.preparedQuery(
                        "SELECT id, record::text FROM partita.jobs WHERE finished_at IS NULL AND id > $1 ORDER BY id LIMIT $2")
                .execute(Tuple.of(after, JOBS_A_PAGE))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .compose(rows -> {
                    long last = after;
                    for (Row row : rows) {
                        last = row.getLong(0);
                        changes.add(new Change.PutJob(Json.read(row.getString(1), Job.class)));
                    }
                    return rows.size() < JOBS_A_PAGE ? Future.succeededFuture() : loadJobs(from, last, changes);
                });
    }
}
