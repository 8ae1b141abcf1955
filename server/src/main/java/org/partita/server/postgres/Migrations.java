package org.partita.server.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.partita.core.error.Fatal;
import org.partita.core.home.Versioned;

/** Applies the migrations of the sql module. */
public final class Migrations {
    /** The table in which Flyway notes them. */
    public static final String HISTORY = "flyway_schema_history";

    /** Gives the version of the cluster's schema, as text. */
    public static final String VERSION =
            "SELECT coalesce(max(version::int), 0)::text FROM " + Database.SCHEMA + "." + HISTORY;

    private static final String NO_SUCH_TABLE = "42P01";
    private static final String JOB_NAME_CASES =
            " WHEN id >> 62 = 1 THEN ((id >> 28) & 17179869183)::text || '[' || (id & 268435455)::text || ']' ELSE id::text ";

    private Migrations() {}

    static void apply(Endpoint endpoint, String schema, int version) {
        refuseNewer(endpoint.dataSource());
        try {
            forVersion(flyway(endpoint.dataSource(), schema))
                    .createSchemas(true)
                    .target(String.valueOf(version))
                    .load()
                    .migrate();
        } catch (FlywayException | SQLException e) {
            throw new Fatal(
                    "cannot set up the schema " + schema + " in " + endpoint + " (" + Failures.cause(e)
                            + "); the user must be allowed to create it, and only Partita may change it",
                    e);
        }
    }

    /** Refuses what {@link #apply} would refuse before its first migration, and changes nothing. */
    static void refuseUnfit(DataSource source) {
        refuseNewer(source);
        try {
            flyway(source, Database.SCHEMA)
                    .ignoreMigrationPatterns("*:pending")
                    .load()
                    .validate();
        } catch (FlywayException e) {
            throw new Fatal(
                    "this build cannot open the schema " + Database.SCHEMA + " (" + Failures.cause(e)
                            + "); keep the build that made it",
                    e);
        }
    }

    /**
     * The first migration gives a function a body in SQL's own syntax, which PostgreSQL has from 14 on. A released migration cannot
     * change, so for older servers that body is taken for a placeholder, and quoted. The checksum stays, as pg_upgrade needs.
     */
    private static FluentConfiguration forVersion(FluentConfiguration flyway) throws SQLException {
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

    /** Left to itself, Flyway only warns of migrations that it does not know. */
    static void refuseNewer(DataSource source) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet version = statement.executeQuery(VERSION)) {
            version.next();
            Versioned.SCHEMA.require(version.getString(1), "the database");
        } catch (SQLException e) {
            if (!NO_SUCH_TABLE.equals(e.getSQLState())) {
                throw new Fatal(
                        "cannot read the version of the schema " + Database.SCHEMA + " (" + Failures.cause(e)
                                + "); the user in --db must own it",
                        e);
            }
        }
    }
}
