package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections for everything but the writer's commits. Any failure becomes a refusal that says to try again. */
public final class Queries {
    private static final Logger LOG = LoggerFactory.getLogger(Queries.class);
    private static final int CONNECTIONS = 4;
    private static final int MOST_WAITING = 100_000;
    private static final long PATIENCE_SECONDS = 30;

    private static final int ANALYSTS = 2;

    private final Vertx vertx;
    private final PgConnectOptions options;
    private final Pool pool;

    public Queries(Vertx vertx, PgConnectOptions options) {
        this(vertx, options, CONNECTIONS);
    }

    private Queries(Vertx vertx, PgConnectOptions options, int connections) {
        this.vertx = vertx;
        this.options = options;
        pool = PgBuilder.pool()
                .using(vertx)
                .connectingTo(new PgConnectOptions(options).setCachePreparedStatements(true))
                .with(new PoolOptions().setMaxSize(connections).setMaxWaitQueueSize(MOST_WAITING))
                .build();
    }

    /** Other connections, for reports, so that no job's start waits behind one. */
    public Queries apart() {
        return new Queries(
                vertx,
                new PgConnectOptions(options)
                        .addProperty("work_mem", "64MB")
                        .addProperty("jit", "off")
                        .addProperty("plan_cache_mode", "force_custom_plan")
                        .addProperty("statement_timeout", PATIENCE_SECONDS + "s"),
                ANALYSTS);
    }

    public <T> Future<List<T>> list(String sql, Tuple parameters, Function<Row, T> read) {
        return run(sql, parameters).map(rows -> rows.stream().map(read).toList());
    }

    <T> Future<Optional<T>> first(String sql, Tuple parameters, Function<Row, T> read) {
        return list(sql, parameters, read).map(rows -> rows.stream().findFirst());
    }

    Future<RowSet<Row>> run(String sql, Tuple parameters) {
        return pool.preparedQuery(sql)
                .execute(parameters)
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .recover(failure -> {
                    LOG.warn("A query failed: {}", failure.toString());
                    return Future.failedFuture(Writer.databaseAway());
                });
    }
}
