package org.partita.server.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.server.backup.Backup;
import org.partita.server.backup.Manifest;
import org.partita.server.postgres.Database;
import org.partita.server.postgres.Postmaster;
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
        Home home = option.existing();
        Setup setup = Setup.read(home).orElseThrow(() -> new Fatal(home.root() + " was not made by 'partita up'"));
        setup.requireServer();
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new Fatal(file + " is not a regular file; name a file to write");
        }
        if (!Files.isWritable(file.toAbsolutePath().getParent())) {
            throw new Fatal(
                    "cannot write in " + file.toAbsolutePath().getParent() + "; name a file in a directory of yours");
        }
        Database database = Database.of(setup.conf());
        Supplier<Manifest> backup = () -> {
            database.ensureRunning();
            return Backup.write(home, setup.server(), database, file);
        };
        // The lock is not kept while the cluster runs, since 'partita up' may be needed before a long backup is over.
        Manifest manifest = HomeLock.holding(
                        home,
                        () -> new Census(home).daemons().isEmpty()
                                ? Optional.of(leavingDown(home, backup))
                                : Optional.<Manifest>empty())
                .orElseGet(backup);
        System.out.println("Wrote " + file + ": " + manifest.summary() + ".");
    }

    private static Manifest leavingDown(Home home, Supplier<Manifest> backup) {
        try {
            return backup.get();
        } finally {
            new Postmaster(home).stop();
        }
    }
}
