package org.partita.server.backup;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.partita.server.postgres.Database;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** One connection, on which nothing counts until it is committed. */
final class Session implements AutoCloseable {
    private final Connection connection;

    Session(Database database) throws SQLException {
        connection = database.dataSource().getConnection();
        // A site's limits are meant for other work, and its styles would not read back on another server.
        run(
                "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET extra_float_digits = 3; SET timezone = UTC;"
                        + " SET synchronous_commit = on; SET search_path = pg_catalog");
        connection.setAutoCommit(false);
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A table and its columns, as COPY names them. */
    static String target(String schema, String table, List<String> columns) {
        return schema + "." + quoted(table)
                + columns.stream().map(Session::quoted).collect(Collectors.joining(", ", " (", ")"));
    }

    void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column of each row. */
    List<String> list(String sql, Object... parameters) throws SQLException {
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

    long number(String sql, Object... parameters) throws SQLException {
        return Long.parseLong(list(sql, parameters).get(0));
    }

    /** What tells the database's cluster from any other, if it holds one. */
    Optional<String> cluster() throws SQLException {
        return list("SELECT 1 WHERE to_regclass('partita.secrets') IS NOT NULL").isEmpty()
                ? Optional.empty()
                : list(
                                "SELECT encode(sha256(convert_to(value, 'UTF8')), 'hex') FROM partita.secrets WHERE name = 'job_tokens'")
                        .stream()
                        .findFirst();
    }

    CopyManager copier() throws SQLException {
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
