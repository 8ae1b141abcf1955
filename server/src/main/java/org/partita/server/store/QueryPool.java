package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.partita.server.store.postgres.DatabaseConnector;
import org.partita.server.store.postgres.DatabaseErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection pool for everything but the writer's commits. A failure becomes a refusal, which tells the caller to
 * retry unless the values were at fault.
 */
public final class QueryPool {
    /**
     * Planning a query costs as much as a small commit, so plans are cached. Sequential scans are off, because a cached
     * plan that scanned a small table would keep doing so while a burst fills it.
     */
    static final Map<String, String> CACHED_PLAN_SETTINGS =
            Map.of("plan_cache_mode", "force_generic_plan", "enable_seqscan", "off", "jit", "off");

    private static final Logger LOG = LoggerFactory.getLogger(QueryPool.class);
    private static final int CONNECTIONS = 4;
    private static final int MAX_WAITING = 100_000;
    private static final long TIMEOUT_SECONDS = 30;

    private static final int REPORT_CONNECTIONS = 2;

    /** This row lock delays a new epoch until the change is committed, but blocks no commit of the current epoch. */
    private static final String FENCE = "SELECT epoch FROM partita.lease FOR KEY SHARE";

    private final Vertx vertx;
    private final DatabaseConnector connector;
    private final int connections;
    private final List<QueryPool> childPools = new ArrayList<>();
    private final Set<Promise<RowSet<Row>>> unanswered = ConcurrentHashMap.newKeySet();
    private @Nullable Pool pool;
    private @Nullable QueryPool lookupPool;
    private @Nullable Long epoch;

    public QueryPool(Vertx vertx, DatabaseConnector connector) {
        this(vertx, connector, CONNECTIONS);
    }

    private QueryPool(Vertx vertx, DatabaseConnector connector, int connections) {
        this.vertx = vertx;
        this.connector = connector;
        this.connections = connections;
        connect();
    }

    /**
     * With this observer, the pool works only while the writer holds the lease. So no request waits for a frozen
     * database, and a server that was replaced changes nothing.
     */
    public WriterObserver leaseFollower(ReadView writer) {
        return new WriterObserver() {
            @Override
            public void onCommitted(List<CommittedChange> changes) {}

            @Override
            public void onLeaseLost() {
                disconnect();
            }

            @Override
            public void onReloaded() {
                epoch = writer.epoch();
                connect();
            }
        };
    }

    /** Creates a separate pool for reports, so that no job's start waits behind a report. */
    public QueryPool newReportPool() {
        return newChildPool(
                REPORT_CONNECTIONS,
                Map.of(
                        "work_mem",
                        "64MB",
                        "jit",
                        "off",
                        "plan_cache_mode",
                        "force_custom_plan",
                        "statement_timeout",
                        TIMEOUT_SECONDS + "s"));
    }

    /** Returns the separate pool for look-ups by key. */
    public QueryPool lookupPool() {
        if (lookupPool == null) {
            lookupPool = newChildPool(CONNECTIONS, CACHED_PLAN_SETTINGS);
        }
        return lookupPool;
    }

    private QueryPool newChildPool(int connections, Map<String, String> settings) {
        QueryPool other = new QueryPool(vertx, connector.withSettings(settings), connections);
        childPools.add(other);
        return other;
    }

    public AsyncSerializer newSerializer() {
        return new AsyncSerializer(vertx);
    }

    public <T> Future<List<T>> list(String sql, Tuple parameters, Function<Row, T> read) {
        return execute(from -> from.preparedQuery(sql).execute(parameters))
                .map(rows -> rows.stream().map(read).toList());
    }

    /** Leaves out a row whose value cannot be read, because other callers' rows share the query. */
    public <K, V> Future<Map<K, V>> map(String sql, Tuple parameters, Function<Row, K> key, Function<Row, V> value) {
        return execute(from -> from.preparedQuery(sql).execute(parameters)).map(rows -> {
            Map<K, V> found = new HashMap<>();
            rows.forEach(row -> StoredRecordReader.tryRead("key " + key.apply(row), () -> value.apply(row))
                    .ifPresent(read -> found.put(key.apply(row), read)));
            return found;
        });
    }

    public <T> Future<Optional<T>> first(String sql, Tuple parameters, Function<Row, T> read) {
        return list(sql, parameters, read).map(rows -> rows.stream().findFirst());
    }

    /** Runs a statement that changes data, fenced by the epoch: it fails if another server has taken over. */
    public Future<RowSet<Row>> update(String sql, Tuple parameters) {
        Long own = epoch;
        return execute(from -> from.withTransaction(connection -> connection
                .query(FENCE)
                .execute()
                .compose(lease ->
                        own == null || own.equals(lease.iterator().next().getLong(0))
                                ? connection.preparedQuery(sql).execute(parameters)
                                : Future.failedFuture("another server has taken over"))));
    }

    private Future<RowSet<Row>> execute(Function<Pool, Future<RowSet<Row>>> question) {
        if (pool == null) {
            return Future.failedFuture(Writer.databaseUnavailable());
        }
        Promise<RowSet<Row>> answer = Promise.promise();
        unanswered.add(answer);
        question.apply(pool).timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS).onComplete(answer::tryComplete, failure -> {
            if (answer.tryFail(DatabaseErrors.dataErrorMessage(failure)
                    .map(cause -> ErrorCode.BAD_VALUE.because("the database refuses it: " + cause))
                    .orElseGet(Writer::databaseUnavailable))) {
                LOG.warn("A query failed: {}", failure.toString());
            }
        });
        return answer.future().andThen(answered -> unanswered.remove(answer));
    }

    private void connect() {
        childPools.forEach(QueryPool::connect);
        if (pool == null) {
            pool = connector
                    .withSettings(Map.of("idle_in_transaction_session_timeout", PgStore.LEASE_SECONDS - 1 + "s"))
                    .pool(vertx, new PoolOptions().setMaxSize(connections).setMaxWaitQueueSize(MAX_WAITING));
        }
    }

    /**
     * Closes the pool, because its connections may lead to a host that is gone, which TCP would take many minutes to
     * detect.
     */
    private void disconnect() {
        childPools.forEach(QueryPool::disconnect);
        if (pool != null) {
            pool.close();
            pool = null;
        }
        List.copyOf(unanswered).forEach(answer -> answer.tryFail(Writer.databaseUnavailable()));
    }
}
