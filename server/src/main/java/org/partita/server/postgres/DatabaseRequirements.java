package org.partita.server.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.error.Fatal;
import org.postgresql.PGConnection;

/** What Partita needs of a PostgreSQL that someone else runs. Each check fails with the cause and the remedy. */
record DatabaseRequirements(Endpoint endpoint, Connection connection) {
    static final int OLDEST_VERSION = 12;

    /** The writer's, and those of the pools in Queries. */
    static final int SERVER_CONNECTIONS = 13;

    private static final String BACKEND = "SELECT pg_backend_pid()";
    private static final String WHOLE_SCHEMA = """
            SELECT format('%%s belongs to %%s', name, pg_get_userbyid(owner)) FROM (
                SELECT 'the schema ' || nspname AS name, nspowner AS owner FROM pg_namespace
                WHERE nspname = '%1$s' AND NOT (has_schema_privilege(oid, 'USAGE') AND has_schema_privilege(oid, 'CREATE'))
                UNION ALL
                SELECT 'the table ' || nspname || '.' || relname, relowner FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname = '%1$s' AND relkind = 'r' AND NOT pg_has_role(relowner, 'USAGE')
                    AND relname IN ('lease', 'jobs', 'runs', 'stretches', '%2$s')) foreign_object""";

    boolean isWritable() throws SQLException {
        return ask(connection, "SHOW transaction_read_only").equals("off");
    }

    /**
     * Settings, prepared statements and a restore's lock all belong to a session. A pooler shows by the process id that it makes
     * up for the login. One that pools transactions then serves two clients from one backend, or one client from two.
     */
    void requireOwnSession() throws SQLException {
        String first = ask(connection, BACKEND);
        if (first.equals(String.valueOf(connection.unwrap(PGConnection.class).getBackendPID()))) {
            return;
        }
        List<Connection> other = new ArrayList<>();
        try {
            String second = openMore(other, 1);
            if (first.equals(second)
                    || !first.equals(ask(connection, BACKEND))
                    || !first.equals(ask(connection, BACKEND))
                    || !second.equals(ask(other.get(0), BACKEND))) {
                throw refusal(
                        "is behind a pooler in transaction or statement mode",
                        "give it pool_mode = session in PgBouncer, or name PostgreSQL's own port");
            }
        } finally {
            close(other);
        }
    }

    /** Whether a cluster can be kept in this schema, which need not exist yet. */
    void requireUsable(String schema) throws SQLException {
        if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
            throw refusal(
                    "is on PostgreSQL " + connection.getMetaData().getDatabaseProductVersion(),
                    "Partita needs " + OLDEST_VERSION + " or later, and has its own if you leave out --db");
        }
        String encoding = ask(connection, "SHOW server_encoding");
        if (!encoding.equals("UTF8")) {
            throw refusal(
                    "has the encoding " + encoding + ", and Partita needs UTF8",
                    "make one with 'createdb -E UTF8 -T template0 --locale=C', to which 'partita backup' and"
                            + " 'partita restore --db' can move a cluster");
        }
        if (!isWritable()) {
            throw holds("pg_is_in_recovery()")
                    ? refusal("is on a read-only standby", "name the primary, or all hosts as HOST1,HOST2")
                    : refusal("is read-only", "turn default_transaction_read_only off for it and for the user");
        }
        requireRights(schema);
    }

    private void requireRights(String schema) throws SQLException {
        String foreign = ask(connection, WHOLE_SCHEMA.formatted(schema, Migrations.HISTORY));
        if (!foreign.isEmpty()) {
            throw refusal(
                    "is not this user's to change, since " + foreign,
                    "connect as that role or a member of it, or hand the schema and its tables to this user");
        }
        if (!holds("to_regnamespace('" + schema
                + "') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE')")) {
            throw refusal(
                    "does not let this user create the schema " + schema,
                    "have its owner run: "
                            + ask(
                                    connection,
                                    "SELECT format('GRANT CREATE ON DATABASE %I TO %I', current_database(), current_user)"));
        }
    }

    /** Only a trial covers all limits: the role's, the database's, the server's and a pooler's. An active server has passed it. */
    void requireConnections() throws SQLException {
        if (holds("to_regclass('partita.lease') IS NOT NULL")
                && holds("EXISTS (SELECT FROM partita.lease WHERE expires_at > clock_timestamp())")) {
            return;
        }
        List<Connection> others = new ArrayList<>();
        try {
            openMore(others, SERVER_CONNECTIONS - 1);
        } finally {
            close(others);
        }
    }

    /** Returns the last one's backend. A pooler that has none left lets the login pass, and the first query wait. */
    private String openMore(List<Connection> opened, int count) {
        String backend = "";
        for (int i = 1; i <= count; i++) {
            try {
                opened.add(endpoint.connectBriefly());
                backend = ask(opened.get(i - 1), BACKEND);
            } catch (SQLException e) {
                throw refusal(
                        "gave no more than " + i + " of the " + SERVER_CONNECTIONS
                                + " connections that a server needs (" + Failures.cause(e) + ")",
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

    private boolean holds(String condition) throws SQLException {
        return ask(connection, "SELECT (" + condition + ")::text").equals("true");
    }

    /** The first value, or nothing. */
    private static String ask(Connection on, String sql) throws SQLException {
        try (Statement statement = on.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? rows.getString(1) : "";
        }
    }

    private Fatal refusal(String fault, String remedy) {
        return new Fatal("the database " + endpoint + " " + fault + "; " + remedy);
    }
}
