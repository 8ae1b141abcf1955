package org.partita.server.store.postgres;

import java.nio.file.Path;
import javax.sql.DataSource;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.server.os.SafeFiles;

/** A cluster's PostgreSQL. The methods block, and fail with a fatal error whose message never shows a password. */
public interface PostgresDatabase {
    /** The schema that holds all of Partita's tables. It is the search path of every connection. */
    String SCHEMA = "partita";

    /** Returns the database that was named with --db, or else the embedded one. */
    static PostgresDatabase of(PbsConf conf) {
        return SafeFiles.read(urlFile(conf.home()))
                .map(PostgresDatabase::at)
                .orElseGet(() -> new EmbeddedDatabase(conf));
    }

    /** The database at postgresql://user:password@host:port/name, which may start with jdbc:. */
    static PostgresDatabase at(String url) {
        return new ExternalDatabase(DatabaseUrl.parse(url));
    }

    /** Where the URL given with --db is remembered. Only the home's owner can read it. */
    static Path urlFile(Home home) {
        return home.serverPriv().resolve("database.url");
    }

    /** Returns once the database accepts connections. The embedded one is created or started if necessary. */
    void ensureRunning();

    /**
     * Fails if the database cannot hold a cluster, as with a read-only standby. A backup can still be taken from such a
     * database.
     */
    default void requireUsable() {}

    /** Fails if the database will not allow all the connections that a server needs. */
    default void requireConnections() {}

    DatabaseConnector connector();

    /** Migrates the schema to this build's version. Fails if a later version has written it. */
    default void migrate() {
        migrate(SCHEMA, FormatVersion.SCHEMA.current());
    }

    /** Creates or migrates the named schema, up to the given version. */
    void migrate(String schema, int version);

    /** Returns a JDBC data source, for blocking work. */
    DataSource dataSource();

    /** Fails if {@link #migrate()} would refuse the schema. It changes nothing. */
    default void requireMigratable() {
        requireUsable();
        SchemaMigrations.requireMigratable(dataSource());
    }

    /** Fails if the database is unusable, or a later version has written its schema. It changes nothing. */
    default void requireKnownSchema() {
        requireUsable();
        SchemaMigrations.requireNotNewer(dataSource());
    }
}
