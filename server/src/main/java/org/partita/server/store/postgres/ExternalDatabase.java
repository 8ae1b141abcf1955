package org.partita.server.store.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.sql.DataSource;
import org.partita.core.error.FatalException;

/**
 * A PostgreSQL that the site runs. If the URL names several hosts, it uses the first that was writable when they were
 * last tried.
 */
final class ExternalDatabase implements PostgresDatabase {
    private final List<DatabaseEndpoint> endpoints;
    private volatile DatabaseEndpoint endpoint;

    private interface Check {
        void run(DatabaseRequirements requirements) throws SQLException;
    }

    ExternalDatabase(List<DatabaseEndpoint> endpoints) {
        this.endpoints = endpoints;
        endpoint = endpoints.get(0);
    }

    /** A read-only host is chosen only as a last resort; it is good enough for a backup. */
    @Override
    public void ensureRunning() {
        List<DatabaseEndpoint> readOnly = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (DatabaseEndpoint each : endpoints) {
            try (Connection connection = each.connectWithReadTimeout()) {
                DatabaseRequirements requirements = new DatabaseRequirements(each, connection);
                requirements.requireOwnSession();
                if (requirements.isWritable()) {
                    endpoint = each;
                    return;
                }
                readOnly.add(each);
            } catch (SQLException e) {
                failures.add(connectFailureMessage(each, e));
            }
        }
        if (readOnly.isEmpty()) {
            throw new FatalException(String.join("; and ", failures));
        }
        endpoint = readOnly.get(0);
    }

    @Override
    public void requireUsable() {
        check(requirements -> requirements.requireUsable(SCHEMA));
    }

    @Override
    public DatabaseConnector connector() {
        return new DatabaseConnector(() -> endpoint);
    }

    @Override
    public void requireConnections() {
        check(DatabaseRequirements::requireConnections);
    }

    @Override
    public void migrate(String schema, int version) {
        check(requirements -> requirements.requireUsable(schema));
        SchemaMigrations.apply(endpoint, schema, version);
    }

    @Override
    public DataSource dataSource() {
        return endpoint.dataSource();
    }

    private void check(Check check) {
        DatabaseEndpoint present = endpoint;
        try (Connection connection = present.connectWithReadTimeout()) {
            check.run(new DatabaseRequirements(present, connection));
        } catch (SQLException e) {
            throw new FatalException(connectFailureMessage(present, e), e);
        }
    }

    private static String connectFailureMessage(DatabaseEndpoint endpoint, SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FatalException unusableFile) {
                return String.valueOf(unusableFile.getMessage());
            }
        }
        return "cannot connect to the database " + endpoint + " (" + DatabaseErrors.rootCauseMessage(failure) + "); "
                + remedy(failure);
    }

    private static String remedy(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (failure.getCause() instanceof SSLException
                || (state.equals("08004")
                        && DatabaseErrors.rootCauseMessage(failure).contains("SSL"))) {
            return "check sslmode and the other TLS parameters in --db against the database's settings";
        }
        return switch (state) {
            case "28P01", "28000", "08004" ->
                "check the user and password in --db or ~/.pgpass, and that pg_hba.conf lets them in";
            case "3D000" -> "create it with createdb, or name another with --db";
            case "42501" -> "have its owner grant that to the user";
            case "53300" -> "raise max_connections or the CONNECTION LIMIT";
            case "08P01" -> "check --db against the pooler's databases, users and ignore_startup_parameters";
            case "57P03" -> "try again once it takes connections";
            case "08001", "08006" -> "start PostgreSQL there, or name another with --db";
            default -> "check --db";
        };
    }
}
