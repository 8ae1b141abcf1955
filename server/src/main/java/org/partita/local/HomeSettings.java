package org.partita.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.json.PinnedFormat;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.backup.BackedUpHomeFiles;
import org.partita.server.store.postgres.PostgresDatabase;

/**
 * The options of 'partita up' that a home remembers.
 *
 * @param server the machine's name when the home was made. It does not change if the machine is renamed, so job ids
 *     stay the same
 * @param membership absent for a cluster on one machine
 * @param failover the cluster's other servers
 */
record HomeSettings(
        Home home,
        String server,
        int port,
        NodeLayout layout,
        Optional<String> databaseUrl,
        @Nullable ClusterMembership membership,
        List<URI> failover) {
    /** The part that is stored as JSON, which any user may read. */
    @PinnedFormat("home/local-json")
    private record Stored(
            String server,
            int port,
            NodeLayout layout,
            @Nullable ClusterMembership membership,
            List<URI> failover) {
        Stored {
            failover = Objects.requireNonNullElse(failover, List.of());
            requireNonNull(server);
            requireNonNull(layout);
        }
    }

    static Optional<HomeSettings> read(Home home) {
        FormatVersion.HOME.requireSupportedIn(home.root());
        return SafeFiles.read(file(home))
                .map(json -> parse(
                        home,
                        json,
                        SafeFiles.read(PostgresDatabase.urlFile(home)).map(String::strip)));
    }

    static HomeSettings parse(Home home, String json, Optional<String> databaseUrl) {
        try {
            Stored stored = Json.read(json, Stored.class);
            return new HomeSettings(
                    home,
                    stored.server(),
                    stored.port(),
                    stored.layout(),
                    databaseUrl,
                    stored.membership(),
                    stored.failover());
        } catch (UncheckedIOException e) {
            throw new FatalException(
                    file(home) + " is damaged; delete it, and give 'partita up' all of its options again", e);
        }
    }

    void write() {
        try {
            FormatVersion.HOME.writeTo(home.root());
        } catch (IOException e) {
            throw SafeFiles.cannotWrite(home.root(), e);
        }
        databaseUrl.ifPresentOrElse(
                url -> SafeFiles.writeAtomically(PostgresDatabase.urlFile(home), url + "\n", SafeFiles.PRIVATE_MODE),
                () -> SafeFiles.delete(PostgresDatabase.urlFile(home)));
        SafeFiles.writeAtomically(
                file(home),
                Json.text(new Stored(server, port, layout, membership, failover)) + "\n",
                SafeFiles.PUBLIC_MODE);
        String kept = DaemonJavaOptions.lines(currentConfText(), System.getenv());
        SafeFiles.writeAtomically(home.confFile(), conf().text() + kept, SafeFiles.PUBLIC_MODE);
    }

    private String currentConfText() {
        try {
            return Files.exists(home.confFile()) ? PbsConf.readContent(home.confFile()) : "";
        } catch (IOException e) {
            throw new FatalException(
                    "cannot read " + home.confFile() + "; run this as the owner of the cluster's home", e);
        }
    }

    static void delete(Home home) {
        List.of(home.confFile(), file(home), PostgresDatabase.urlFile(home)).forEach(SafeFiles::delete);
    }

    PbsConf conf() {
        URI url = URI.create((membership == null ? "http://" : "https://") + address() + ":" + port);
        return new PbsConf(home.confFile(), server, home, Installation.pathIn(home), url, failover);
    }

    String address() {
        return membership == null ? LocalPorts.LOOPBACK : membership.address();
    }

    boolean isJoined() {
        return membership != null && membership.joined();
    }

    void requireServer() {
        if (isJoined()) {
            throw new FatalException(
                    "this host has joined " + conf().url() + " and has no database; run this on the server's host");
        }
    }

    List<LocalNode> nodes() {
        return layout.nodes(Files.exists(home.hostNameFile()) ? home.hostName() : server);
    }

    /** Returns whether daemons that were started with the earlier settings can keep running. */
    boolean isExtensionOf(HomeSettings earlier) {
        return port == earlier.port
                && Objects.equals(membership, earlier.membership)
                && databaseUrl.equals(earlier.databaseUrl)
                && nodes().containsAll(earlier.nodes());
    }

    private static Path file(Home home) {
        return home.root().resolve(BackedUpHomeFiles.OPTIONS_FILE);
    }
}
