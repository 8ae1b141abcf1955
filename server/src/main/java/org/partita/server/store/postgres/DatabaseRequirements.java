package org.partita.server.store.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.error.FatalException;
import org.postgresql.PGConnection;

/** Checks that an external PostgreSQL meets Partita's requirements. Each check fails with the cause and the remedy. */
record DatabaseRequirements(DatabaseEndpoint endpoint, Connection connection) {
    static final int MIN_VERSION = 12;

    /** The writer's connection plus those of the query pools. */
    static final int SERVER_CONNECTIONS = 13;

    private static final String BACKEND_PID_SQL = "SELECT pg_backend_pid()";
    private static final String FOREIGN_OBJECTS_SQL = """
            SELECT format('%%s belongs to %%s', name, pg_get_userbyid(owner)) FROM (
                SELECT 'the schema ' || nspname AS name, nspowner AS owner FROM pg_namespace
                WHERE nspname = '%1$s' AND NOT (has_schema_privilege(oid, 'USAGE') AND has_schema_privilege(oid, 'CREATE'))
                UNION ALL
                SELECT 'the table ' || nspname || '.' || relname, relowner FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname = '%1$s' AND relkind = 'r' AND NOT pg_has_role(relowner, 'USAGE')
                    AND relname IN ('lease', 'jobs', 'runs', 'stretches', '%2$s')) foreign_object""";

    boolean isWritable() throws SQLException {
        return queryString(connection, "SHOW transaction_read_only").equals("off");
    }

    /**
     * Refuses a connection pooler in transaction or statement mode, because settings, prepared statements and a
     * restore's lock all belong to a session. A pooler is recognised by the process id that it makes up at login. One
     * that pools transactions then serves two clients from one backend, or one client from two.
     */
    void requireOwnSession() throws SQLException {
        String first = queryString(connection, BACKEND_PID_SQL);
        if (first.equals(String.valueOf(connection.unwrap(PGConnection.class).getBackendPID()))) {
            return;
        }
        List<Connection> other = new ArrayList<>();
        try {
            String second = openConnections(other, 1);
            if (first.equals(second)
                    || !first.equals(queryString(connection, BACKEND_PID_SQL))
                    || !first.equals(queryString(connection, BACKEND_PID_SQL))
                    || !second.equals(queryString(other.get(0), BACKEND_PID_SQL))) {
                throw refusal(
                        "is behind a pooler in transaction or statement mode",
                        "give it pool_mode = session in PgBouncer, or name PostgreSQL's own port");
            }
        } finally {
            close(other);
        }
    }

    /** Fails unless a cluster can be stored in this schema, which need not exist yet. */
    void requireUsable(String schema) throws SQLException {
        if (connection.getMetaData().getDatabaseMajorVersion() < MIN_VERSION) {
            throw refusal(
                    "is on PostgreSQL " + connection.getMetaData().getDatabaseProductVersion(),
                    "Partita needs " + MIN_VERSION + " or later, and has its own if you leave out --db");
        }
        String encoding = queryString(connection, "SHOW server_encoding");
        if (!encoding.equals("UTF8")) {
            throw refusal(
                    "has the encoding " + encoding + ", and Partita needs UTF8",
                    "make one with 'createdb -E UTF8 -T template0 --locale=C', to which 'partita backup' and"
                            + " 'partita restore --db' can move a cluster");
        }
        if (!isWritable()) {
            throw isTrue("pg_is_in_recovery()")
                    ? refusal("is on a read-only standby", "name the primary, or all hosts as HOST1,HOST2")
                    : refusal("is read-only", "turn default_transaction_read_only off for it and for the user");
        }
        requireRights(schema);
    }

    private void requireRights(String schema) throws SQLException {
        String foreign = queryString(connection, FOREIGN_OBJECTS_SQL.formatted(schema, SchemaMigrations.HISTORY_TABLE));
        if (!foreign.isEmpty()) {
            throw refusal(
                    "is not this user's to change, since " + foreign,
                    "connect as that role or a member of it, or hand the schema and its tables to this user");
        }
        if (!isTrue("to_regnamespace('" + schema
                + "') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE')")) {
            throw refusal(
                    "does not let this user create the schema " + schema,
                    "have its owner run: "
                            + queryString(
                                    connection,
                                    "SELECT format('GRANT CREATE ON DATABASE %I TO %I', current_database(), current_user)"));
        }
    }

    /**
     * Opens all the connections that a server needs, because only that tests every limit: the role's, the database's,
     * PostgreSQL's and a pooler's. The test is skipped while a server holds the lease, since that server has passed it.
     */
    void requireConnections() throws SQLException {
        if (isTrue("to_regclass('partita.lease') IS NOT NULL")
                && isTrue("EXISTS (SELECT FROM partita.lease WHERE expires_at > clock_timestamp())")) {
            return;
        }
        List<Connection> others = new ArrayList<>();
        try {
            openConnections(others, SERVER_CONNECTIONS - 1);
        } finally {
            close(others);
        }
    }

    /**
     * Returns the backend pid of the last connection. Each connection runs a query, because an exhausted pooler accepts
     * the login and blocks the first query.
     */
    private String openConnections(List<Connection> opened, int count) {
        String backend = "";
        for (int i = 1; i <= count; i++) {
            try {
                opened.add(endpoint.connectWithReadTimeout());
                backend = queryString(opened.get(i - 1), BACKEND_PID_SQL);
            } catch (SQLException e) {
                throw refusal(
                        "gave no more than " + i + " of the " + SERVER_CONNECTIONS
                                + " connections that a server needs (" + DatabaseErrors.rootCauseMessage(e) + ")",
                        "raise max_connections, the CONNECTION LIMIT or the pooler's pool size");
            }
        }
        return backend;
    }

    private static void close(List<Connection> connections) throws SQLException {
        for (Connection each : connections) {
            each.close();
        }
    }

    private boolean isTrue(String condition) throws SQLException {
        return queryString(connection, "SELECT (" + condition + ")::text").equals("true");
    }

    /** Returns the first value of the result, or an empty string. */
    private static String queryString(Connection on, String sql) throws SQLException {
        try (Statement statement = on.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? rows.getString(1) : "";
        }
    }

    private FatalException refusal(String fault, String remedy) {
        return new FatalException("the database " + endpoint + " " + fault + "; " + remedy);
    }
}
