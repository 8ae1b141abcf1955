package org.partita.mom.contain;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Detects whether other moms, of any cluster, run on this host. Each mom that runs as root locks one byte of a shared
 * file.
 */
public final class OtherMomDetector {
    public static final Path HOST_LOCK_FILE = Path.of("/run/partita-moms.lock");

    private final @Nullable FileLock ownLock;

    private OtherMomDetector(@Nullable FileLock ownLock) {
        this.ownLock = ownLock;
    }

    /** Locks this mom's byte. A mom that may not write the file has to assume that there are other moms. */
    public static OtherMomDetector register(Path file) {
        try {
            FileChannel channel = FileChannel.open(
                    file,
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            return new OtherMomDetector(channel.lock(ProcessHandle.current().pid(), 1, false));
        } catch (IOException e) {
            return new OtherMomDetector(null);
        }
    }

    public boolean isOnlyMom() {
        return ownLock != null
                && isFree(ownLock.channel(), 0, ownLock.position())
                && isFree(ownLock.channel(), ownLock.position() + 1, Integer.MAX_VALUE);
    }

    private static boolean isFree(FileChannel channel, long position, long size) {
        try (FileLock probe = channel.tryLock(position, size, true)) {
            return probe != null;
        } catch (IOException e) {
            return false;
        }
    }
}
