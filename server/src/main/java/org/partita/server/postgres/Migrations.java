package org.partita.server.postgres;

import java.util.Set;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;
import org.partita.core.error.Fatal;
import org.partita.core.home.Version;

/** Applies the migrations of the sql module. */
final class Migrations {
    private static final Set<MigrationState> UNKNOWN =
            Set.of(MigrationState.FUTURE_SUCCESS, MigrationState.FUTURE_FAILED);

    private Migrations() {}

    static void apply(Endpoint endpoint) {
        try {
            Flyway flyway = Flyway.configure()
                    .dataSource(endpoint.dataSource())
                    .locations("classpath:org/partita/sql")
                    .schemas(Database.SCHEMA)
                    .createSchemas(true)
                    .load();
            refuseNewer(flyway, endpoint);
            flyway.migrate();
        } catch (FlywayException e) {
            throw new Fatal(
                    "cannot set up the schema " + Database.SCHEMA + " in " + endpoint + " (" + Failures.cause(e)
                            + "); the user must be allowed to create it, and only Partita may change it",
                    e);
        }
    }

    /** Left to itself, Flyway only warns of migrations that it does not know. */
    private static void refuseNewer(Flyway flyway, Endpoint endpoint) {
        for (MigrationInfo migration : flyway.info().applied()) {
            if (UNKNOWN.contains(migration.getState())) {
                throw new Fatal("the database " + endpoint + " has schema version " + migration.getVersion()
                        + ", which is newer than Partita " + Version.PARTITA + " knows; run the newer Partita");
            }
        }
    }
}
