package org.partita.local;

import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.link.LocalSocket;
import org.partita.server.os.OsAccount;
import org.partita.server.os.SafeFiles;
import org.partita.server.security.ClusterSecrets;
import org.partita.server.store.postgres.PostgresDatabase;

/** Starts the cluster of one home. If that fails, the processes and settings are rolled back to what they were. */
record LocalCluster(Home home, PrintStream notes) {
    /** If the membership or the failover list is null, the home keeps the one that it has. */
    HomeSettings up(
            NodeLayout wanted,
            PortOption port,
            Optional<String> databaseUrl,
            @Nullable ClusterMembership membership,
            @Nullable List<URI> failover) {
        requireShortPath(home);
        databaseUrl.map(PostgresDatabase::at).ifPresent(database -> {
            database.ensureRunning();
            database.requireUsable();
        });
        HomeLock.initialise(home);
        return HomeLock.withLock(home, () -> {
            List<ProcessHandle> running = daemons();
            Optional<HomeSettings> earlier = HomeSettings.read(home);
            HomeSettings settings = new HomeSettings(
                    home,
                    earlier.map(HomeSettings::server).orElseGet(ThisHost::name),
                    port.choose(earlier.map(HomeSettings::port), !running.isEmpty()),
                    earlier.map(HomeSettings::layout).orElse(NodeLayout.DEFAULT).overriddenBy(wanted),
                    databaseUrl.map(String::strip).or(() -> earlier.flatMap(HomeSettings::databaseUrl)),
                    membership == null ? earlier.map(HomeSettings::membership).orElse(null) : membership,
                    failover == null ? earlier.map(HomeSettings::failover).orElse(List.of()) : failover);
            requireValidFailover(settings);
            earlier.ifPresent(it -> requireCompatible(it, settings, !running.isEmpty()));
            prepare(!running.isEmpty(), settings, earlier);
            if (earlier.isPresent() && !earlier.get().failover().equals(settings.failover())) {
                new ClusterShutdown(home).stopDaemonsExcept(List.of());
            }
            start(settings, earlier, daemons());
            return settings;
        });
    }

    static void requireShortPath(Home home) {
        if (new LocalSocket(home.serverSocket()).excessPathBytes() > 0) {
            throw new FatalException(
                    "the path of " + home.root() + " is too long for a socket; choose a shorter --home");
        }
    }

    private static void requireValidFailover(HomeSettings settings) {
        if (!settings.failover().isEmpty()
                && (settings.membership() == null
                        || (!settings.isJoined() && settings.databaseUrl().isEmpty()))) {
            throw new FatalException(
                    "--failover needs TLS and a database that both servers reach; begin with 'partita init --db URL'");
        }
        if (settings.failover().contains(settings.conf().url())) {
            throw new FatalException("--failover names the other servers, and this host knows "
                    + settings.conf().url() + " already");
        }
    }

    private void requireCompatible(HomeSettings earlier, HomeSettings settings, boolean running) {
        if (earlier.isJoined() && settings.failover().contains(earlier.conf().url())) {
            // The joined host is becoming a standby server.
            return;
        }
        if (earlier.isJoined()
                && !(settings.isJoined()
                        && settings.port() == earlier.port()
                        && settings.layout().count() == null
                        && settings.databaseUrl().isEmpty())) {
            throw new FatalException(
                    "this host has joined " + earlier.conf().url()
                            + ", so it has no server and one node at most; 'partita init', --nodes, --port and --db need another --home");
        }
        if (earlier.databaseUrl().isEmpty() && settings.databaseUrl().isPresent()) {
            throw new FatalException("the jobs and settings of " + home.root()
                    + " are in its own PostgreSQL; give --db with a new --home");
        }
        if (running && !settings.isExtensionOf(earlier)) {
            throw new FatalException(
                    "the cluster is running with other settings, and only nodes can be added; run 'partita down' first");
        }
    }

    private List<ProcessHandle> daemons() {
        return new HomeProcesses(home)
                .daemons().stream().map(RunningDaemon::process).toList();
    }

    /** Jobs keep running, because each has a shepherd that needs nothing more from the installation. */
    private void stopForUpgrade(HomeSettings earlier) {
        // Check the formats first: a build must not stop a cluster that it then cannot start.
        earlier.nodes().forEach(node -> FormatVersion.SPOOL.requireSupportedIn(home.momPriv(node.name())));
        if (!earlier.isJoined()) {
            PostgresDatabase database = PostgresDatabase.of(earlier.conf());
            database.ensureRunning();
            database.requireMigratable();
        }
        notes.println("Restarting the daemons with this build of Partita " + Version.PARTITA + "; running jobs go on.");
        new ClusterShutdown(home).stopDaemonsExcept(List.of());
    }

    private void prepare(boolean running, HomeSettings settings, Optional<HomeSettings> earlier) {
        if (!settings.isJoined() && !DaemonLock.isHeld(home.serverLock())) {
            // The port must be free, or another cluster's server could answer in place of this one.
            LocalPorts.requireFree(settings.address(), settings.port(), running && settings.membership() == null);
        }
        Installation installation = Installation.current();
        if (installation.isPackaged() && isSystemWide(settings) && !SystemPbsConfLink.OF_MACHINE.claim(home)) {
            notes.println(
                    PbsConf.DEFAULT_FILE + " is another cluster's, so this one needs the eval line below and will not"
                            + " start at boot. To change that, move the file away and run 'partita up'.");
        }
        if (!installation.isCopiedTo(home)) {
            if (running && Files.exists(Installation.pathIn(home))) {
                earlier.ifPresent(this::stopForUpgrade);
            }
            installation.copyTo(home);
        }
        if (!settings.isJoined() && !Files.exists(home.credentialFile())) {

            SafeFiles.writeAtomically(
                    home.credentialFile(), ClusterSecrets.randomSecret() + "\n", SafeFiles.PRIVATE_MODE);
        }
    }

    private boolean isSystemWide(HomeSettings settings) {
        return OsAccount.current().isRoot()
                && (settings.membership() != null || home.equals(HomeOption.rootDefaultHome()));
    }

    private void start(HomeSettings settings, Optional<HomeSettings> earlier, List<ProcessHandle> running) {
        ClusterStartup startup = new ClusterStartup(settings);
        try {
            settings.write();
            startup.run().ifPresent(notes::println);
        } catch (FatalException e) {
            startup.stopStarted();
            new ClusterShutdown(home).stopDaemonsExcept(running);
            earlier.ifPresentOrElse(HomeSettings::write, () -> HomeSettings.delete(home));
            throw e;
        }
    }
}
