package org.partita.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.store.backup.BackupManifest;
import org.partita.server.store.backup.BackupWriter;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.server.store.postgres.Postmaster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Writes the database and the home's configuration to one file, while jobs run.",
            "The file holds the cluster's keys and users' scripts, and only you can read it."
        })
final class BackupCommand implements Runnable {
    @Mixin
    private HomeOption option = new HomeOption();

    @Parameters(
            paramLabel = "FILE",
            description = "The file to write. One that exists is replaced once the new one is whole.")
    private Path file = Path.of("");

    @Override
    public void run() {
        Home home = option.existingHome();
        HomeSettings settings = HomeSettings.read(home)
                .orElseThrow(() -> new FatalException(home.root() + " was not made by 'partita up'"));
        settings.requireServer();
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new FatalException(file + " is not a regular file; name a file to write");
        }
        if (!Files.isWritable(file.toAbsolutePath().getParent())) {
            throw new FatalException(
                    "cannot write in " + file.toAbsolutePath().getParent() + "; name a file in a directory of yours");
        }
        PostgresDatabase database = PostgresDatabase.of(settings.conf());
        Supplier<BackupManifest> backup = () -> {
            database.ensureRunning();
            return BackupWriter.write(home, settings.server(), database, file);
        };
        // If the cluster is running, the backup is taken without the lock, because 'partita up' may be needed before a
        // long backup ends.
        BackupManifest manifest = HomeLock.withLock(
                        home,
                        () -> new HomeProcesses(home).daemons().isEmpty()
                                ? Optional.of(backUpThenStopPostgres(home, backup))
                                : Optional.<BackupManifest>empty())
                .orElseGet(backup);
        System.out.println("Wrote " + file + ": " + manifest.summary() + ".");
    }

    private static BackupManifest backUpThenStopPostgres(Home home, Supplier<BackupManifest> backup) {
        try {
            return backup.get();
        } finally {
            new Postmaster(home).stop();
        }
    }
}
