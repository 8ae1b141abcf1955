package org.partita.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.core.restore.RestoredCopy;
import org.partita.server.store.PgStore;
import org.partita.server.store.backup.BackedUpHomeFiles;
import org.partita.server.store.backup.BackupFile;
import org.partita.server.store.backup.BackupRestorer;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.server.store.postgres.Postmaster;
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
    /** Leaves room below the largest job number that an array can have. */
    private static final long MAX_NEXT_ID = 10_000_000_000L;

    @Mixin
    private HomeOption option = new HomeOption();

    @Parameters(paramLabel = "FILE", description = "What 'partita backup' wrote.")
    private Path file = Path.of("");

    @Option(names = "--check", description = "Only reads the file through, and says whether it is whole.")
    private boolean checkOnly;

    @Option(names = "--force", description = "Discards what the cluster's database holds now.")
    private boolean force;

    @Option(
            names = "--no-hold",
            description = "Holds no waiting job. Use it if none can have started since the backup.")
    private boolean noHold;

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
                    + BackupRestorer.JOB_ID_GAP + " past the backup's.")
    private @Nullable Long nextId;

    @Mixin
    private PortOption port = new PortOption();

    @Mixin
    private DatabaseOption databaseOption = new DatabaseOption();

    @Override
    public void run() {
        if (nextId != null && (nextId < 0 || nextId > MAX_NEXT_ID)) {
            throw new FatalException("--next-id must be between 0 and " + MAX_NEXT_ID);
        }
        try (BackupFile backup = BackupFile.open(file)) {
            if (checkOnly) {
                System.out.println(file + " is whole: " + backup.manifest().summary() + ".");
                return;
            }
            Home home = option.home();
            LocalCluster.requireShortPath(home);
            HomeLock.initialise(home);
            long next = HomeLock.withLock(home, () -> restore(backup, home));
            System.out.println("Restored " + backup.manifest().summary() + ". The next job is number " + next + ".");
            if (!noHold) {
                System.out.println(
                        "Jobs that waited are held, since they may have run. To release them all: qselect | xargs -r qrls -h r");
            }
            if (!live) {
                System.out.println(
                        "This copy " + RestoredCopy.EFFECT + ". If it is the live cluster: " + RestoredCopy.REMEDY);
            }
            UpCommand.printSummary(new LocalCluster(home, System.err)
                    .up(NodeLayout.DEFAULT, new PortOption(), Optional.empty(), null, null));
        }
    }

    private long restore(BackupFile backup, Home home) {
        Optional<HomeSettings> earlier = HomeSettings.read(home);
        earlier.ifPresent(HomeSettings::requireServer);
        HomeProcesses processes = new HomeProcesses(home);
        boolean running = !processes.daemons().isEmpty();
        HomeSettings settings = setup(backup, home, earlier, running);
        if (!running) {
            LocalPorts.requireFree(settings.address(), settings.port());
            // The home's copy of the installation provides PostgreSQL's programs.
            Installation.current().copyTo(home);
        }
        PostgresDatabase database =
                settings.databaseUrl().map(PostgresDatabase::at).orElseGet(() -> PostgresDatabase.of(settings.conf()));
        try {
            database.ensureRunning();
            database.requireKnownSchema();
            try (BackupRestorer restore = new BackupRestorer(backup, database)) {
                if (restore.hasSameCluster(PgStore.leaseHolder(home)) && !force) {
                    throw new FatalException("this would discard all that the cluster has recorded since "
                            + Instant.ofEpochSecond(backup.manifest().takenAt())
                            + "; take a backup of that, and then give --force");
                }
                restore.loadStagingSchema();
                live = restore.markAsCopyUnlessLive(live);
                new ClusterShutdown(home).stopDaemonsExcept(processes.processes(RunningDaemon.Role.POSTGRES));
                long next = restore.replaceCluster(nextId, !noHold);
                BackedUpHomeFiles.restore(backup, home, earlier.isEmpty());
                settings.write();
                return next;
            }
        } finally {
            if (processes.processes(RunningDaemon.Role.SERVER).isEmpty()) {
                new Postmaster(home).stop();
            }
        }
    }

    /** An existing home keeps its own options; a new one takes the backup's. */
    private HomeSettings setup(BackupFile backup, Home home, Optional<HomeSettings> earlier, boolean running) {
        HomeSettings base = earlier.orElseGet(() -> HomeSettings.parse(
                home, new String(backup.readHomeFile(BackedUpHomeFiles.OPTIONS_FILE), UTF_8), Optional.empty()));
        Optional<String> url = databaseOption.url().map(String::strip).or(base::databaseUrl);
        return new HomeSettings(
                home,
                backup.manifest().server(),
                port.choose(Optional.of(base.port()), running),
                base.layout(),
                url,
                base.membership(),
                url.isPresent() ? base.failover() : List.of());
    }
}
