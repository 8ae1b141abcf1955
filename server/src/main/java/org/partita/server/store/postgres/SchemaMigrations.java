package org.partita.server.store.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;

/** Applies the migrations of the sql module. */
public final class SchemaMigrations {
    /** The table in which Flyway records applied migrations. */
    public static final String HISTORY_TABLE = "flyway_schema_history";

    /** Selects the version of the cluster's schema, as text. */
    public static final String VERSION_SQL =
            "SELECT coalesce(max(version::int), 0)::text FROM " + PostgresDatabase.SCHEMA + "." + HISTORY_TABLE;

    private static final String NO_SUCH_TABLE = "42P01";
    private static final String JOB_NAME_CASES =
            " WHEN id >> 62 = 1 THEN ((id >> 28) & 17179869183)::text || '[' || (id & 268435455)::text || ']' ELSE id::text ";

    private SchemaMigrations() {}

    static void apply(DatabaseEndpoint endpoint, String schema, int version) {
        requireNotNewer(endpoint.dataSource());
        try {
            adaptToPostgresVersion(flyway(endpoint.dataSource(), schema))
                    .createSchemas(true)
                    .target(String.valueOf(version))
                    .load()
                    .migrate();
        } catch (FlywayException | SQLException e) {
            throw new FatalException(
                    "cannot set up the schema " + schema + " in " + endpoint + " (" + DatabaseErrors.rootCauseMessage(e)
                            + "); the user must be allowed to create it, and only Partita may change it",
                    e);
        }
    }

    /** Fails if {@link #apply} would fail before its first migration. It changes nothing. */
    static void requireMigratable(DataSource source) {
        requireNotNewer(source);
        try {
            flyway(source, PostgresDatabase.SCHEMA)
                    .ignoreMigrationPatterns("*:pending")
                    .load()
                    .validate();
        } catch (FlywayException e) {
            throw new FatalException(
                    "this build cannot open the schema " + PostgresDatabase.SCHEMA + " ("
                            + DatabaseErrors.rootCauseMessage(e) + "); keep the build that made it",
                    e);
        }
    }

    /**
     * The first migration defines a function with an SQL-standard body, which needs PostgreSQL 14. A released migration
     * cannot change, so for older servers Flyway is told to treat that body as a placeholder and replace it with a
     * quoted one. The checksum stays the same, as pg_upgrade requires.
     */
    private static FluentConfiguration adaptToPostgresVersion(FluentConfiguration flyway) throws SQLException {
        try (Connection connection = flyway.getDataSource().getConnection()) {
            return connection.getMetaData().getDatabaseMajorVersion() >= 14
                    ? flyway
                    : flyway.placeholderPrefix("RETURN CASE")
                            .placeholderSuffix("END;")
                            .placeholders(Map.of(JOB_NAME_CASES, "AS $$ SELECT CASE" + JOB_NAME_CASES + "END $$;"));
        }
    }

    private static FluentConfiguration flyway(DataSource source, String schema) {
        return Flyway.configure()
                .dataSource(source)
                .locations("classpath:org/partita/sql")
                .schemas(schema);
    }

    /** Flyway itself only warns about migrations that it does not know. */
    static void requireNotNewer(DataSource source) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet version = statement.executeQuery(VERSION_SQL)) {
            version.next();
            FormatVersion.SCHEMA.requireSupported(version.getString(1), "the database");
        } catch (SQLException e) {
            if (!NO_SUCH_TABLE.equals(e.getSQLState())) {
                throw new FatalException(
                        "cannot read the version of the schema " + PostgresDatabase.SCHEMA + " ("
                                + DatabaseErrors.rootCauseMessage(e) + "); the user in --db must own it",
                        e);
            }
        }
    }
}
