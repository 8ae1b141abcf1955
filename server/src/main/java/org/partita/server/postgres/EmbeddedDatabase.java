package org.partita.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.server.process.Wait;

/** The cluster's own PostgreSQL. Its only door is a socket inside its data directory, which no other user can enter. */
final class EmbeddedDatabase implements Database {
    /** Recovery after a crash replays the log since the last checkpoint. */
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    /** The kernel allows 107, and the JDK one fewer. */
    private static final int MOST_SOCKET_BYTES = 106;

    private final PbsConf conf;
    private final Datastore datastore;
    private final Postmaster postmaster;
    private final Endpoint endpoint;

    EmbeddedDatabase(PbsConf conf) {
        this.conf = conf;
        this.datastore = new Datastore(conf);
        this.postmaster = new Postmaster(conf.home());
        String directory = conf.home().datastore().toString();
        this.endpoint = new Endpoint(
                directory,
                directory,
                Endpoint.DEFAULT_PORT,
                DatabaseParameters.of(Map.of("dbname", "postgres", "user", Datastore.ROLE, "password", "")));
    }

    @Override
    public synchronized void ensureRunning() {
        requireShortSocket();
        if (isReady()) {
            return;
        }
        datastore.ensureExists();
        if (!Wait.until(START_LIMIT, () -> postmaster.keepStarted(datastore) && isReady())) {
            throw new Fatal("PostgreSQL takes no connections ("
                    + endpoint.probe().map(Failures::cause).orElse("too slow") + "); see "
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
        Migrations.apply(endpoint, schema, version);
    }

    @Override
    public DataSource dataSource() {
        return endpoint.dataSource();
    }

    private boolean isReady() {
        return Files.exists(endpoint.socket()) && endpoint.probe().isEmpty();
    }

    private void requireShortSocket() {
        int excess = endpoint.socket().toString().getBytes(UTF_8).length - MOST_SOCKET_BYTES;
        if (excess > 0) {
            throw new Fatal("the path of " + conf.home().root() + " is " + excess
                    + " bytes too long for PostgreSQL's socket; choose a shorter --home");
        }
    }
}
