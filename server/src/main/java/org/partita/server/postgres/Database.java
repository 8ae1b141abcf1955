package org.partita.server.postgres;

import java.nio.file.Path;
import javax.sql.DataSource;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.home.Versioned;
import org.partita.server.process.Disk;

/** A cluster's PostgreSQL. The methods block, and fail with a Fatal that never shows a password. */
public interface Database {
    /** The schema that holds all of Partita's tables. It is the search path of every connection. */
    String SCHEMA = "partita";

    /** The database that was named with --db, else the cluster's own. */
    static Database of(PbsConf conf) {
        return Disk.read(urlFile(conf.home())).map(Database::at).orElseGet(() -> new EmbeddedDatabase(conf));
    }

    /** The database at postgresql://user:password@host:port/name, which may start with jdbc:. */
    static Database at(String url) {
        return new ExternalDatabase(DatabaseUrl.parse(url));
    }

    /** Where the URL given with --db is remembered. Only the home's owner can read it. */
    static Path urlFile(Home home) {
        return home.serverPriv().resolve("database.url");
    }

    /** Returns once the database takes connections. The cluster's own is made or started if need be. */
    void ensureRunning();

    /** Refuses one in which no cluster can be kept, such as a standby. A backup may still be taken of it. */
    default void requireUsable() {}

    /** Refuses one that will not give a server all of its connections. */
    default void requireConnections() {}

    DatabaseConnector connector();

    /** Brings the schema up to this version's, and refuses one that a later version has written. */
    default void migrate() {
        migrate(SCHEMA, Versioned.SCHEMA.current());
    }

    /** Makes a schema of any name, or brings it up, as far as one version. */
    void migrate(String schema, int version);

    /** For work that blocks. */
    DataSource dataSource();

    /** Refuses a schema that {@link #migrate()} would refuse, and changes nothing. */
    default void requireMigratable() {
        requireUsable();
        Migrations.refuseUnfit(dataSource());
    }

    /** Refuses an unusable database, and a schema that a later version has written. It changes nothing. */
    default void requireKnownSchema() {
        requireUsable();
        Migrations.refuseNewer(dataSource());
    }
}
