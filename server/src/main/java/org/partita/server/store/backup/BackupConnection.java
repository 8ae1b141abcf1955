package org.partita.server.store.backup;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.partita.server.store.postgres.PostgresDatabase;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** A JDBC connection for a backup or restore, with auto-commit off. */
final class BackupConnection implements AutoCloseable {
    private final Connection connection;

    BackupConnection(PostgresDatabase database) throws SQLException {
        connection = database.dataSource().getConnection();
        // A site's timeouts are meant for other work, and values in its output formats might not read back on another
        // server.
        execute(
                "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET extra_float_digits = 3; SET timezone = UTC;"
                        + " SET synchronous_commit = on; SET search_path = pg_catalog");
        connection.setAutoCommit(false);
    }

    static String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Formats a table and its columns for a COPY statement. */
    static String copyTarget(String schema, String table, List<String> columns) {
        return schema + "." + quoteIdentifier(table)
                + columns.stream().map(BackupConnection::quoteIdentifier).collect(Collectors.joining(", ", " (", ")"));
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Runs a query and returns the first column of each row. */
    List<String> queryStrings(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<String> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        }
    }

    long queryLong(String sql, Object... parameters) throws SQLException {
        return Long.parseLong(queryStrings(sql, parameters).get(0));
    }

    /** Returns the identity of the cluster in this database, or empty if it holds none. */
    Optional<String> clusterId() throws SQLException {
        return queryStrings("SELECT 1 WHERE to_regclass('partita.secrets') IS NOT NULL")
                        .isEmpty()
                ? Optional.empty()
                : queryStrings(
                                "SELECT encode(sha256(convert_to(value, 'UTF8')), 'hex') FROM partita.secrets WHERE name = 'job_tokens'")
                        .stream()
                        .findFirst();
    }

    CopyManager copyManager() throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    void commit() throws SQLException {
        connection.commit();
    }

    void rollback() throws SQLException {
        connection.rollback();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
