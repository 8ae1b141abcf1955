package org.partita.server.store.postgres;

import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.partita.server.os.Polling;

/**
 * The cluster's own PostgreSQL. It listens only on a Unix socket inside its data directory, which no other user can
 * enter.
 */
final class EmbeddedDatabase implements PostgresDatabase {
    /** The timeout is long because crash recovery replays the log since the last checkpoint. */
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final PbsConf conf;
    private final PostgresDataDirectory datastore;
    private final Postmaster postmaster;
    private final DatabaseEndpoint endpoint;

    EmbeddedDatabase(PbsConf conf) {
        this.conf = conf;
        this.datastore = new PostgresDataDirectory(conf);
        this.postmaster = new Postmaster(conf.home());
        String directory = conf.home().datastore().toString();
        this.endpoint = new DatabaseEndpoint(
                directory,
                directory,
                DatabaseEndpoint.DEFAULT_PORT,
                DatabaseParameters.of(
                        Map.of("dbname", "postgres", "user", PostgresDataDirectory.ROLE, "password", "")));
    }

    @Override
    public synchronized void ensureRunning() {
        requireShortSocket();
        if (isReady()) {
            return;
        }
        datastore.ensureExists();
        if (!Polling.until(START_TIMEOUT, () -> postmaster.startUnlessRunning(datastore) && isReady())) {
            throw new FatalException("PostgreSQL takes no connections ("
                    + endpoint.probe().map(DatabaseErrors::rootCauseMessage).orElse("too slow") + "); see "
                    + conf.home().consoleLogs().resolve(Postmaster.TITLE));
        }
        postmaster.markStarted();
    }

    @Override
    public DatabaseConnector connector() {
        return new DatabaseConnector(() -> endpoint);
    }

    @Override
    public void migrate(String schema, int version) {
        SchemaMigrations.apply(endpoint, schema, version);
    }

    @Override
    public DataSource dataSource() {
        return endpoint.dataSource();
    }

    private boolean isReady() {
        return Files.exists(endpoint.socket()) && endpoint.probe().isEmpty();
    }

    private void requireShortSocket() {
        int excess = new LocalSocket(endpoint.socket()).excessPathBytes();
        if (excess > 0) {
            throw new FatalException("the path of " + conf.home().root() + " is " + excess
                    + " bytes too long for PostgreSQL's socket; choose a shorter --home");
        }
    }
}
