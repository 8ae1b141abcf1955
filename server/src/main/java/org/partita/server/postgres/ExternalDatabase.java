package org.partita.server.postgres;

import io.vertx.pgclient.PgConnectOptions;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.partita.core.error.Fatal;

/** A PostgreSQL that someone else runs. */
final class ExternalDatabase implements Database {
    private final Endpoint endpoint;

    ExternalDatabase(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public void ensureRunning() {
        endpoint.probe().ifPresent(failure -> {
            throw new Fatal("cannot connect to the database " + endpoint + " (" + Failures.cause(failure) + "); "
                    + remedy(failure));
        });
    }

    @Override
    public PgConnectOptions connectOptions() {
        return endpoint.connectOptions();
    }

    @Override
    public void migrate(String schema, int version) {
        Migrations.apply(endpoint, schema, version);
    }

    @Override
    public DataSource dataSource() {
        return endpoint.dataSource();
    }

    private static String remedy(SQLException failure) {
        return switch (Objects.requireNonNullElse(failure.getSQLState(), "")) {
            case "28P01", "28000", "08004" -> "check the user and password in --db, and that pg_hba.conf lets them in";
            case "3D000" -> "create it with createdb, or name another with --db";
            default -> "start PostgreSQL there, or name another with --db";
        };
    }
}
