package org.partita.mom.contain;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether other moms run on this host, in any cluster. Each one that root runs locks one byte of a common file. */
public final class Neighbours {
    public static final Path OF_HOST = Path.of("/run/partita-moms.lock");

    private final @Nullable FileLock own;

    private Neighbours(@Nullable FileLock own) {
        this.own = own;
    }

    /** A mom that may not write the file cannot rule others out. */
    public static Neighbours join(Path file) {
        try {
            FileChannel channel = FileChannel.open(
                    file,
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            return new Neighbours(channel.lock(ProcessHandle.current().pid(), 1, false));
        } catch (IOException e) {
            return new Neighbours(null);
        }
    }

    public boolean areNone() {
        return own != null
                && isFree(own.channel(), 0, own.position())
                && isFree(own.channel(), own.position() + 1, Integer.MAX_VALUE);
    }

    private static boolean isFree(FileChannel channel, long position, long size) {
        try (FileLock probe = channel.tryLock(position, size, true)) {
            return probe != null;
        } catch (IOException e) {
            return false;
        }
    }
}
