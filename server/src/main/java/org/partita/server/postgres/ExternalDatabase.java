package org.partita.server.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.sql.DataSource;
import org.partita.core.error.Fatal;

/** A PostgreSQL that someone else runs. Of several hosts, the one in use is the first that took writes when they were last tried. */
final class ExternalDatabase implements Database {
    private final List<Endpoint> endpoints;
    private volatile Endpoint endpoint;

    private interface Check {
        void run(DatabaseRequirements requirements) throws SQLException;
    }

    ExternalDatabase(List<Endpoint> endpoints) {
        this.endpoints = endpoints;
        endpoint = endpoints.get(0);
    }

    /** A host that is read-only is the last choice, since it will do for a backup. */
    @Override
    public void ensureRunning() {
        List<Endpoint> readOnly = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (Endpoint each : endpoints) {
            try (Connection connection = each.connectBriefly()) {
                DatabaseRequirements requirements = new DatabaseRequirements(each, connection);
                requirements.requireOwnSession();
                if (requirements.isWritable()) {
                    endpoint = each;
                    return;
                }
                readOnly.add(each);
            } catch (SQLException e) {
                failures.add(unreachable(each, e));
            }
        }
        if (readOnly.isEmpty()) {
            throw new Fatal(String.join("; and ", failures));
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
        Migrations.apply(endpoint, schema, version);
    }

    @Override
    public DataSource dataSource() {
        return endpoint.dataSource();
    }

    private void check(Check check) {
        Endpoint present = endpoint;
        try (Connection connection = present.connectBriefly()) {
            check.run(new DatabaseRequirements(present, connection));
        } catch (SQLException e) {
            throw new Fatal(unreachable(present, e), e);
        }
    }

    private static String unreachable(Endpoint endpoint, SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Fatal unusableFile) {
                return String.valueOf(unusableFile.getMessage());
            }
        }
        return "cannot connect to the database " + endpoint + " (" + Failures.cause(failure) + "); " + remedy(failure);
    }

    private static String remedy(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (failure.getCause() instanceof SSLException
                || (state.equals("08004") && Failures.cause(failure).contains("SSL"))) {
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
