package org.partita.server.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.home.Versioned;
import org.partita.server.postgres.Database;
import org.partita.server.process.Account;
import org.partita.server.process.Disk;
import org.partita.server.store.Secrets;

/** Brings up the cluster of one home. If that fails, the processes and settings are as they were before. */
final class LocalCluster {

    /** The kernel allows 107 for a socket's path, and the JDK one fewer. */
    private static final int MOST_SOCKET_BYTES = 106;

    private final Home home;
    private final PrintStream notes;

    LocalCluster(Home home, PrintStream notes) {
        this.home = home;
        this.notes = notes;
    }

    /** Without a membership or other servers, the home keeps those that it has. */
    Setup up(
            Layout wanted,
            PortOption port,
            Optional<String> databaseUrl,
            @Nullable Membership membership,
            @Nullable List<URI> failover) {
        requireShortPath(home);
        databaseUrl.map(Database::at).ifPresent(database -> {
            database.ensureRunning();
            database.requireUsable();
        });
        HomeLock.claim(home);
        return HomeLock.holding(home, () -> {
            List<ProcessHandle> running = daemons();
            Optional<Setup> earlier = Setup.read(home);
            Setup setup = new Setup(
                    home,
                    earlier.map(Setup::server).orElseGet(ThisHost::name),
                    port.choose(earlier.map(Setup::port), !running.isEmpty()),
                    earlier.map(Setup::layout).orElse(Layout.DEFAULT).with(wanted),
                    databaseUrl.map(String::strip).or(() -> earlier.flatMap(Setup::databaseUrl)),
                    membership == null ? earlier.map(Setup::membership).orElse(null) : membership,
                    failover == null ? earlier.map(Setup::failover).orElse(List.of()) : failover);
            requireShared(setup);
            earlier.ifPresent(it -> requireCompatible(it, setup, !running.isEmpty()));
            prepare(!running.isEmpty(), setup, earlier);
            if (earlier.isPresent() && !earlier.get().failover().equals(setup.failover())) {
                new Shutdown(home).allBut(List.of());
            }
            start(setup, earlier, daemons());
            return setup;
        });
    }

    static void requireShortPath(Home home) {
        int excess = home.serverSocket().toString().getBytes(UTF_8).length - MOST_SOCKET_BYTES;
        if (excess > 0) {
            throw new Fatal("the path of " + home.root() + " is too long for a socket; choose a shorter --home");
        }
    }

    private static void requireShared(Setup setup) {
        if (!setup.failover().isEmpty()
                && (setup.membership() == null
                        || (!setup.isJoined() && setup.databaseUrl().isEmpty()))) {
            throw new Fatal(
                    "--failover needs TLS and a database that both servers reach; begin with 'partita init --db URL'");
        }
        if (setup.failover().contains(setup.conf().url())) {
            throw new Fatal("--failover names the other servers, and this host knows "
                    + setup.conf().url() + " already");
        }
    }

    private void requireCompatible(Setup earlier, Setup setup, boolean running) {
        if (earlier.isJoined() && setup.failover().contains(earlier.conf().url())) {
            // It becomes a standby.
            return;
        }
        if (earlier.isJoined()
                && !(setup.isJoined()
                        && setup.port() == earlier.port()
                        && setup.layout().count() == null
                        && setup.databaseUrl().isEmpty())) {
            throw new Fatal(
                    "this host has joined " + earlier.conf().url()
                            + ", so it has no server and one node at most; 'partita init', --nodes, --port and --db need another --home");
        }
        if (earlier.databaseUrl().isEmpty() && setup.databaseUrl().isPresent()) {
            throw new Fatal("the jobs and settings of " + home.root()
                    + " are in its own PostgreSQL; give --db with a new --home");
        }
        if (running && !setup.isExtensionOf(earlier)) {
            throw new Fatal(
                    "the cluster is running with other settings, and only nodes can be added; run 'partita down' first");
        }
    }

    private List<ProcessHandle> daemons() {
        return new Census(home).daemons().stream().map(Daemon::process).toList();
    }

    /** Jobs go on, since each has a shepherd that needs nothing more from the installation. */
    private void stopForUpgrade(Setup earlier) {
        // A build must not stop a cluster that it then cannot start.
        earlier.nodes().forEach(node -> Versioned.SPOOL.requireOf(home.momPriv(node.name())));
        if (!earlier.isJoined()) {
            Database database = Database.of(earlier.conf());
            database.ensureRunning();
            database.requireMigratable();
        }
        notes.println("Restarting the daemons with this build of Partita " + Version.PARTITA + "; running jobs go on.");
        new Shutdown(home).allBut(List.of());
    }

    private void prepare(boolean running, Setup setup, Optional<Setup> earlier) {
        if (!setup.isJoined() && !DaemonLock.isHeld(home.serverLock())) {
            // Else another cluster's server could answer for this one.
            Ports.require(setup.address(), setup.port(), running && setup.membership() == null);
        }
        Installation installation = Installation.current();
        if (installation.isPackaged() && isForMachine(setup) && !SystemConf.OF_MACHINE.claim(home)) {
            notes.println(
                    PbsConf.DEFAULT_FILE + " is another cluster's, so this one needs the eval line below and will not"
                            + " start at boot. To change that, move the file away and run 'partita up'.");
        }
        if (!installation.isCopiedTo(home)) {
            if (running && Files.exists(Installation.copyIn(home))) {
                earlier.ifPresent(this::stopForUpgrade);
            }
            installation.copyTo(home);
        }
        if (!setup.isJoined() && !Files.exists(home.credentialFile())) {

            Disk.replace(home.credentialFile(), Secrets.random() + "\n", Disk.PRIVATE);
        }
    }

    private boolean isForMachine(Setup setup) {
        return Account.current().isRoot() && (setup.membership() != null || home.equals(HomeOption.ofRoot()));
    }

    private void start(Setup setup, Optional<Setup> earlier, List<ProcessHandle> running) {
        Startup startup = new Startup(setup);
        try {
            setup.write();
            startup.run().ifPresent(notes::println);
        } catch (Fatal e) {
            startup.abandon();
            new Shutdown(home).allBut(running);
            earlier.ifPresentOrElse(Setup::write, () -> Setup.forget(home));
            throw e;
        }
    }
}
