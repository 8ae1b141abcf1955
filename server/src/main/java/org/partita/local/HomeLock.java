package org.partita.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.os.OsAccount;
import org.partita.server.os.SafeFiles;

/** Lets one 'partita up' or 'partita down' at a time work on a home. Its file also marks the home as Partita's. */
final class HomeLock {
    private HomeLock() {}

    static boolean exists(Home home) {
        return Files.exists(file(home));
    }

    /**
     * Makes the directory a home if it is not one yet. Fails if it belongs to another user or holds another PBS's
     * files.
     */
    static void initialise(Home home) {
        Path root = home.root();
        try {
            Files.createDirectories(root);
            requireOwned(root);
            requireNoOtherPbs(home);
            if (SafeFiles.list(root).isEmpty()) {
                // mktemp -d makes a directory that no other user, including PostgreSQL's, could enter.
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
            open(home).close();
        } catch (IOException e) {
            throw SafeFiles.cannotWrite(root, e);
        }
    }

    /** Waits for the lock, then does the work while holding it. */
    static <T> T withLock(Home home, Supplier<T> work) {
        try (FileChannel channel = open(home)) {
            channel.lock();
            return work.get();
        } catch (IOException e) {
            throw new FatalException("cannot lock " + file(home) + "; run this as the owner of " + home.root(), e);
        }
    }

    private static void requireOwned(Path root) {
        OsAccount owner = OsAccount.ownerOf(root);
        if (owner.uid() != OsAccount.current().uid()) {
            throw new FatalException(
                    root + " belongs to " + owner.name() + "; run this as that user, or choose another --home");
        }
    }

    private static void requireNoOtherPbs(Home home) {
        Stream.of(home.confFile(), home.serverPriv(), home.momPrivRoot(), home.datastore(), Installation.pathIn(home))
                .filter(path -> Files.exists(path) && !exists(home))
                .findFirst()
                .ifPresent(path -> {
                    throw new FatalException(path + " was not made by 'partita up'; choose another --home");
                });
    }

    /** The file is private, so no other user can block the owner by locking it. */
    private static FileChannel open(Home home) throws IOException {
        return FileChannel.open(
                file(home),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(SafeFiles.PRIVATE_MODE)));
    }

    private static Path file(Home home) {
        return home.root().resolve("local.lock");
    }
}
