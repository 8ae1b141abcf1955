package org.partita.server.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.restore.RestoredCopy;
import org.partita.server.backup.BackupFile;
import org.partita.server.backup.HomeFiles;
import org.partita.server.backup.Restore;
import org.partita.server.postgres.Database;
import org.partita.server.postgres.Postmaster;
import org.partita.server.store.PgStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Puts the cluster back to a backup, in its own home or a new one, and starts it.",
            "Runs that the backup knows go on, and later ones are killed. Jobs that waited are held, since they may have run."
        })
final class RestoreCommand implements Runnable {
    /** Leaves room below the largest number that an array can have. */
    private static final long LAST_NEXT_ID = 10_000_000_000L;

    @Mixin
    private HomeOption option = new HomeOption();

    @Parameters(paramLabel = "FILE", description = "What 'partita backup' wrote.")
    private Path file = Path.of("");

    @Option(names = "--check", description = "Only reads the file through, and says whether it is whole.")
    private boolean onlyChecks;

    @Option(names = "--force", description = "Discards what the cluster's database holds now.")
    private boolean force;

    @Option(
            names = "--no-hold",
            description = "Holds no waiting job. Use it if none can have started since the backup.")
    private boolean holdsNone;

    @Option(
            names = "--live",
            description =
                    "Says that this is the live cluster. Otherwise, unless it replaces a live one's database, it is a copy that "
                            + RestoredCopy.EFFECT + ".")
    private boolean live;

    @Option(
            names = "--next-id",
            paramLabel = "N",
            description = "The least number for the next job. Default: the cluster's next, or if that is lost, "
                    + Restore.GAP + " past the backup's.")
    private @Nullable Long nextId;

    @Mixin
    private PortOption port = new PortOption();

    @Mixin
    private DatabaseOption databaseOption = new DatabaseOption();

    @Override
    public void run() {
        if (nextId != null && (nextId < 0 || nextId > LAST_NEXT_ID)) {
            throw new Fatal("--next-id must be between 0 and " + LAST_NEXT_ID);
        }
        try (BackupFile backup = BackupFile.open(file)) {
            if (onlyChecks) {
                System.out.println(file + " is whole: " + backup.manifest().summary() + ".");
                return;
            }
            Home home = option.home();
            LocalCluster.requireShortPath(home);
            HomeLock.claim(home);
            long next = HomeLock.holding(home, () -> restore(backup, home));
            System.out.println("Restored " + backup.manifest().summary() + ". The next job is number " + next + ".");
            if (!holdsNone) {
                System.out.println(
                        "Jobs that waited are held, since they may have run. To release them all: qselect | xargs -r qrls -h r");
            }
            if (!live) {
                System.out.println(
                        "This copy " + RestoredCopy.EFFECT + ". If it is the live cluster: " + RestoredCopy.REMEDY);
            }
            UpCommand.report(new LocalCluster(home, System.err)
                    .up(Layout.DEFAULT, new PortOption(), Optional.empty(), null, null));
        }
    }

    private long restore(BackupFile backup, Home home) {
        Optional<Setup> earlier = Setup.read(home);
        earlier.ifPresent(Setup::requireServer);
        Census census = new Census(home);
        boolean running = !census.daemons().isEmpty();
        Setup setup = setup(backup, home, earlier, running);
        if (!running) {
            Ports.require(setup.address(), setup.port());
            // It has PostgreSQL's programs.
            Installation.current().copyTo(home);
        }
        Database database = setup.databaseUrl().map(Database::at).orElseGet(() -> Database.of(setup.conf()));
        try {
            database.ensureRunning();
            database.requireKnownSchema();
            try (Restore restore = new Restore(backup, database)) {
                if (restore.findsCluster(PgStore.holder(home)) && !force) {
                    throw new Fatal("this would discard all that the cluster has recorded since "
                            + Instant.ofEpochSecond(backup.manifest().takenAt())
                            + "; take a backup of that, and then give --force");
                }
                restore.load();
                live = restore.markUnlessLive(live);
                new Shutdown(home).allBut(census.processes(Daemon.Type.POSTGRES));
                long next = restore.replace(nextId, !holdsNone);
                HomeFiles.restore(backup, home, earlier.isEmpty());
                setup.write();
                return next;
            }
        } finally {
            if (census.processes(Daemon.Type.SERVER).isEmpty()) {
                new Postmaster(home).stop();
            }
        }
    }

    /** A home that exists keeps its options. */
    private Setup setup(BackupFile backup, Home home, Optional<Setup> earlier, boolean running) {
        Setup base = earlier.orElseGet(
                () -> Setup.parse(home, new String(backup.file(HomeFiles.OPTIONS), UTF_8), Optional.empty()));
        Optional<String> url = databaseOption.url().map(String::strip).or(base::databaseUrl);
        return new Setup(
                home,
                backup.manifest().server(),
                port.choose(Optional.of(base.port()), running),
                base.layout(),
                url,
                base.membership(),
                url.isPresent() ? base.failover() : List.of());
    }
}
