package org.partita.server.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.server.process.Account;
import org.partita.server.process.Disk;

/** Lets one 'partita up' or 'partita down' at a time work on a home. Its file also marks the home as Partita's. */
final class HomeLock {
    private HomeLock() {}

    static boolean exists(Home home) {
        return Files.exists(file(home));
    }

    /** Makes the directory a home, if it is not one yet and nothing speaks against it. */
    static void claim(Home home) {
        Path root = home.root();
        try {
            Files.createDirectories(root);
            requireOwned(root);
            requireNoOtherPbs(home);
            if (Disk.list(root).isEmpty()) {
                // mktemp -d makes a directory that neither PostgreSQL's user nor any other could enter.
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
            open(home).close();
        } catch (IOException e) {
            throw Disk.cannotWrite(root, e);
        }
    }

    /** Waits for its turn, then does the work. */
    static <T> T holding(Home home, Supplier<T> work) {
        try (FileChannel channel = open(home)) {
            channel.lock();
            return work.get();
        } catch (IOException e) {
            throw new Fatal("cannot lock " + file(home) + "; run this as the owner of " + home.root(), e);
        }
    }

    private static void requireOwned(Path root) {
        Account owner = Account.owning(root);
        if (owner.uid() != Account.current().uid()) {
            throw new Fatal(root + " belongs to " + owner.name() + "; run this as that user, or choose another --home");
        }
    }

    private static void requireNoOtherPbs(Home home) {
        Stream.of(home.confFile(), home.serverPriv(), home.moms(), home.datastore(), Installation.copyIn(home))
                .filter(path -> Files.exists(path) && !exists(home))
                .findFirst()
                .ifPresent(path -> {
                    throw new Fatal(path + " was not made by 'partita up'; choose another --home");
                });
    }

    /** No other user can open it, and so none can hold up the owner by locking it. */
    private static FileChannel open(Home home) throws IOException {
        return FileChannel.open(
                file(home),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(Disk.PRIVATE)));
    }

    private static Path file(Home home) {
        return home.root().resolve("local.lock");
    }
}
