package org.partita.core.home;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Checks that other users cannot change a file that determines what a daemon runs. */
public final class FileTrustCheck {
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
    private static final int STICKY = 0b1_000_000_000;

    private FileTrustCheck() {}

    /**
     * Throws unless only root and this process's user can change the file, its parent directories and the targets of
     * any symbolic links among them.
     */
    public static void requireTrusted(Path file) throws IOException {
        // This also rules out a loop of symbolic links.
        file.getFileSystem().provider().checkAccess(file);
        int ownUid = (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        for (Path step = file; step != null; step = step.getParent()) {
            Map<String, Object> unix = Files.readAttributes(step, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
            int owner = (Integer) requireNonNull(unix.get("uid"));
            int mode = (Integer) requireNonNull(unix.get("mode"));
            if (owner != 0 && owner != ownUid) {
                throw new IOException(step + " belongs to neither root nor the daemon's user");
            }
            if (Files.isSymbolicLink(step)) {
                requireTrusted(step.resolveSibling(Files.readSymbolicLink(step)));
            } else if ((mode & WRITABLE_BY_OTHERS) != 0 && !((mode & STICKY) != 0 && Files.isDirectory(step))) {
                throw new IOException("others can write " + step + "; use chmod go-w");
            }
        }
    }

    /** Describes an I/O failure. Java's message for the two most common ones is only the path. */
    public static String describe(IOException e) {
        return e.getMessage()
                + (e instanceof NoSuchFileException
                        ? " does not exist"
                        : e instanceof AccessDeniedException ? ": permission denied" : "");
    }
}
