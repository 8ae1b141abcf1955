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
import org.partita.server.postgres.DatabaseConnector;
import org.partita.server.postgres.Failures;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections for everything but the writer's commits. A failure becomes a refusal, which says to try again unless the values were at fault. */
public final class Queries {
    /** Making a plan costs as much as a small commit, so plans are kept. One that scanned a small table would go on doing so while a burst fills it. */
    static final Map<String, String> KEPT_PLANS =
            Map.of("plan_cache_mode", "force_generic_plan", "enable_seqscan", "off", "jit", "off");

    private static final Logger LOG = LoggerFactory.getLogger(Queries.class);
    private static final int CONNECTIONS = 4;
    private static final int MOST_WAITING = 100_000;
    private static final long PATIENCE_SECONDS = 30;

    private static final int ANALYSTS = 2;

    /** Its lock holds a new epoch off until the change is committed, and holds up no commit of the present one. */
    private static final String FENCE = "SELECT epoch FROM partita.lease FOR KEY SHARE";

    private final Vertx vertx;
    private final DatabaseConnector connector;
    private final int connections;
    private final List<Queries> others = new ArrayList<>();
    private final Set<Promise<RowSet<Row>>> unanswered = ConcurrentHashMap.newKeySet();
    private @Nullable Pool pool;
    private @Nullable Long epoch;

    public Queries(Vertx vertx, DatabaseConnector connector) {
        this(vertx, connector, CONNECTIONS);
    }

    private Queries(Vertx vertx, DatabaseConnector connector, int connections) {
        this.vertx = vertx;
        this.connector = connector;
        this.connections = connections;
        connect();
    }

    /**
     * From now on it works only during the writer's terms, so that no request waits for a database that is frozen, and a
     * server that was replaced changes nothing.
     */
    public void follow(Writer writer) {
        writer.addObserver(new Observer() {
            @Override
            public void committed(List<Committed> changes) {}

            @Override
            public void lapsed() {
                disconnect();
            }

            @Override
            public void reloaded() {
                epoch = writer.epoch();
                connect();
            }
        });
    }

    /** Other connections, for reports, so that no job's start waits behind one. */
    public Queries apart() {
        return another(
                ANALYSTS,
                Map.of(
                        "work_mem",
                        "64MB",
                        "jit",
                        "off",
                        "plan_cache_mode",
                        "force_custom_plan",
                        "statement_timeout",
                        PATIENCE_SECONDS + "s"));
    }

    /** Other connections, for look-ups by key. */
    Queries byKey() {
        return another(CONNECTIONS, KEPT_PLANS);
    }

    private Queries another(int connections, Map<String, String> settings) {
        Queries other = new Queries(vertx, connector.with(settings), connections);
        others.add(other);
        return other;
    }

    OneAtATime turns() {
        return new OneAtATime(vertx);
    }

    public <T> Future<List<T>> list(String sql, Tuple parameters, Function<Row, T> read) {
        return ask(from -> from.preparedQuery(sql).execute(parameters))
                .map(rows -> rows.stream().map(read).toList());
    }

    /** Leaves out a row whose value cannot be read, since those of others share the query. */
    <K, V> Future<Map<K, V>> map(String sql, Tuple parameters, Function<Row, K> key, Function<Row, V> value) {
        return ask(from -> from.preparedQuery(sql).execute(parameters)).map(rows -> {
            Map<K, V> found = new HashMap<>();
            rows.forEach(row -> StoredRecords.attempt("key " + key.apply(row), () -> value.apply(row))
                    .ifPresent(read -> found.put(key.apply(row), read)));
            return found;
        });
    }

    <T> Future<Optional<T>> first(String sql, Tuple parameters, Function<Row, T> read) {
        return list(sql, parameters, read).map(rows -> rows.stream().findFirst());
    }

    /** Makes a change, unless this server's epoch has passed. */
    Future<RowSet<Row>> run(String sql, Tuple parameters) {
        Long own = epoch;
        return ask(from -> from.withTransaction(connection -> connection
                .query(FENCE)
                .execute()
                .compose(lease ->
                        own == null || own.equals(lease.iterator().next().getLong(0))
                                ? connection.preparedQuery(sql).execute(parameters)
                                : Future.failedFuture("another server has taken over"))));
    }

    private Future<RowSet<Row>> ask(Function<Pool, Future<RowSet<Row>>> question) {
        if (pool == null) {
            return Future.failedFuture(Writer.databaseAway());
        }
        Promise<RowSet<Row>> answer = Promise.promise();
        unanswered.add(answer);
        question.apply(pool).timeout(PATIENCE_SECONDS, TimeUnit.SECONDS).onComplete(answer::tryComplete, failure -> {
            if (answer.tryFail(Failures.ofData(failure)
                    .map(cause -> ErrorCode.BAD_VALUE.because("the database refuses it: " + cause))
                    .orElseGet(Writer::databaseAway))) {
                LOG.warn("A query failed: {}", failure.toString());
            }
        });
        return answer.future().andThen(answered -> unanswered.remove(answer));
    }

    private void connect() {
        others.forEach(Queries::connect);
        if (pool == null) {
            pool = connector
                    .with(Map.of("idle_in_transaction_session_timeout", PgStore.LEASE_SECONDS - 1 + "s"))
                    .pool(vertx, new PoolOptions().setMaxSize(connections).setMaxWaitQueueSize(MOST_WAITING));
        }
    }

    /** The connections may be to a machine that is gone, which TCP would take many minutes to find out. */
    private void disconnect() {
        others.forEach(Queries::disconnect);
        if (pool != null) {
            pool.close();
            pool = null;
        }
        List.copyOf(unanswered).forEach(answer -> answer.tryFail(Writer.databaseAway()));
    }
}
