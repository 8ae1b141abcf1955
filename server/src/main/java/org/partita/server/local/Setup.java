package org.partita.server.local;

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
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.home.Versioned;
import org.partita.core.json.Json;
import org.partita.core.json.PinnedFormat;
import org.partita.server.backup.HomeFiles;
import org.partita.server.postgres.Database;
import org.partita.server.process.Disk;

/**
 * What a home remembers of the options that 'partita up' was given.
 *
 * @param server the machine's name when the home was made. It stays, and so do job ids, if the machine is renamed
 * @param membership absent for a cluster on one machine
 * @param failover the cluster's other servers
 */
record Setup(
        Home home,
        String server,
        int port,
        Layout layout,
        Optional<String> databaseUrl,
        @Nullable Membership membership,
        List<URI> failover) {
    /** The part that any user may read. */
    @PinnedFormat("home/local-json")
    private record Stored(
            String server,
            int port,
            Layout layout,
            @Nullable Membership membership,
            List<URI> failover) {
        Stored {
            failover = Objects.requireNonNullElse(failover, List.of());
            requireNonNull(server);
            requireNonNull(layout);
        }
    }

    static Optional<Setup> read(Home home) {
        Versioned.HOME.requireOf(home.root());
        return Disk.read(file(home))
                .map(json -> parse(home, json, Disk.read(Database.urlFile(home)).map(String::strip)));
    }

    static Setup parse(Home home, String json, Optional<String> databaseUrl) {
        try {
            Stored stored = Json.read(json, Stored.class);
            return new Setup(
                    home,
                    stored.server(),
                    stored.port(),
                    stored.layout(),
                    databaseUrl,
                    stored.membership(),
                    stored.failover());
        } catch (UncheckedIOException e) {
            throw new Fatal(file(home) + " is damaged; delete it, and give 'partita up' all of its options again", e);
        }
    }

    void write() {
        try {
            Versioned.HOME.stamp(home.root());
        } catch (IOException e) {
            throw Disk.cannotWrite(home.root(), e);
        }
        databaseUrl.ifPresentOrElse(
                url -> Disk.replace(Database.urlFile(home), url + "\n", Disk.PRIVATE),
                () -> Disk.delete(Database.urlFile(home)));
        Disk.replace(file(home), Json.text(new Stored(server, port, layout, membership, failover)) + "\n", Disk.PUBLIC);
        String kept = JavaOptions.lines(presentConf(), System.getenv());
        Disk.replace(home.confFile(), conf().text() + kept, Disk.PUBLIC);
    }

    private String presentConf() {
        try {
            return Files.exists(home.confFile()) ? PbsConf.content(home.confFile()) : "";
        } catch (IOException e) {
            throw new Fatal("cannot read " + home.confFile() + "; run this as the owner of the cluster's home", e);
        }
    }

    static void forget(Home home) {
        List.of(home.confFile(), file(home), Database.urlFile(home)).forEach(Disk::delete);
    }

    PbsConf conf() {
        URI url = URI.create((membership == null ? "http://" : "https://") + address() + ":" + port);
        return new PbsConf(home.confFile(), server, home, Installation.copyIn(home), url, failover);
    }

    String address() {
        return membership == null ? Ports.LOOPBACK : membership.address();
    }

    boolean isJoined() {
        return membership != null && membership.joined();
    }

    void requireServer() {
        if (isJoined()) {
            throw new Fatal(
                    "this host has joined " + conf().url() + " and has no database; run this on the server's host");
        }
    }

    List<LocalNode> nodes() {
        return layout.nodes(Files.exists(home.nameFile()) ? home.hostName() : server);
    }

    /** Whether daemons that were started with the earlier setup can stay as they are. */
    boolean isExtensionOf(Setup earlier) {
        return port == earlier.port
                && Objects.equals(membership, earlier.membership)
                && databaseUrl.equals(earlier.databaseUrl)
                && nodes().containsAll(earlier.nodes());
    }

    private static Path file(Home home) {
        return home.root().resolve(HomeFiles.OPTIONS);
    }
}
