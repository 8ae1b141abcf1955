package org.partita.server.store.postgres;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgConnection;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.SqlConnectOptions;
import io.vertx.sqlclient.SqlConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Opens the server's connections, each to the host that is the primary at that time. Session settings are applied after
 * the login, because PgBouncer refuses most of them in a startup message.
 */
public final class DatabaseConnector {
    /** The settings that the server's statements rely on, whatever a site has set for the role or the database. */
    private static final Map<String, String> REQUIRED_SETTINGS = Map.of(
            "search_path", PostgresDatabase.SCHEMA,
            "extra_float_digits", "2",
            "default_transaction_isolation", "read committed");

    private final Supplier<DatabaseEndpoint> endpoint;
    private final Map<String, String> settings;

    DatabaseConnector(Supplier<DatabaseEndpoint> endpoint) {
        this(endpoint, REQUIRED_SETTINGS);
    }

    private DatabaseConnector(Supplier<DatabaseEndpoint> endpoint, Map<String, String> settings) {
        this.endpoint = endpoint;
        this.settings = settings;
    }

    /** Returns a copy with additional PostgreSQL settings. They are put into SQL without escaping. */
    public DatabaseConnector withSettings(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(more);
        return new DatabaseConnector(endpoint, all);
    }

    /** Opens a connection that caches every prepared statement. */
    public Future<SqlConnection> connect(Vertx vertx) {
        return options()
                .compose(
                        options -> PgConnection.connect(vertx, options.setPreparedStatementCacheSqlFilter(sql -> true)))
                .compose(opened -> configure(opened).onFailure(failure -> opened.close()));
    }

    public Pool pool(Vertx vertx, PoolOptions size) {
        return PgBuilder.pool()
                .using(vertx)
                .connectingTo(() -> options().<SqlConnectOptions>map(options -> options))
                // Closing hands the connection to the pool.
                .withConnectHandler(opened -> configure(opened).onComplete(done -> opened.close()))
                .with(size)
                .build();
    }

    private Future<PgConnectOptions> options() {
        return Future.succeededFuture()
                .map(now -> endpoint.get().connectOptions().setCachePreparedStatements(true));
    }

    private Future<SqlConnection> configure(SqlConnection connection) {
        return connection
                .query(settings.entrySet().stream()
                        .map(setting -> "SET " + setting.getKey() + " = '" + setting.getValue() + "'")
                        .collect(Collectors.joining("; ")))
                .execute()
                .map(connection);
    }
}
