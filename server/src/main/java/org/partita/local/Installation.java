package org.partita.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.partita.core.home.Home;
import org.partita.server.os.SafeFiles;

/**
 * An installed tree of bin, lib and libexec. A cluster runs from a copy in its home, so that a rebuild does not disturb
 * it. The machine's system-wide cluster runs a package in place, and its copy holds only links and the build id.
 */
record Installation(Path root) {
    private static final String BUILD_ID = "build-id";
    private static final String PACKAGED_MARKER = "packaged";

    /** Returns the installation that this program runs from. */
    static Installation current() {
        return new Installation(Path.of(requireNonNull(System.getProperty("partita.exec"), "partita.exec")));
    }

    static Path pathIn(Home home) {
        return home.root().resolve("installation");
    }

    /** Returns whether a package manager keeps this installation up to date. */
    boolean isPackaged() {
        return Files.exists(root.resolve(PACKAGED_MARKER));
    }

    private boolean runsInPlace(Home home) {
        return isPackaged() && SystemPbsConfLink.OF_MACHINE.pointsTo(home);
    }

    boolean isCopiedTo(Home home) {
        return (!runsInPlace(home) || Files.isSymbolicLink(pathIn(home).resolve("lib")))
                && SafeFiles.read(root.resolve(BUILD_ID))
                        .equals(SafeFiles.read(pathIn(home).resolve(BUILD_ID)));
    }

    /** Replaces the home's copy. No daemon may be running from it. */
    void copyTo(Home home) {
        Path copy = pathIn(home);
        Path staging = copy.resolveSibling(copy.getFileName() + ".new");
        try {
            SafeFiles.delete(staging);
            if (runsInPlace(home)) {
                linkInPlace(staging);
            } else {
                copy(root, staging);
                SafeFiles.delete(staging.resolve(PACKAGED_MARKER));
                linkJava(staging);
            }
            // Running jobs have the copy's commands on their PATH, and lose them only between the two renames.
            Path replaced = copy.resolveSibling(copy.getFileName() + ".old");
            SafeFiles.delete(replaced);
            if (Files.exists(copy)) {
                moveAside(copy, replaced);
            }
            Files.move(staging, copy);
            SafeFiles.delete(replaced);
        } catch (IOException e) {
            throw SafeFiles.cannotWrite(copy, e);
        }
    }

    /**
     * Daemons do not inherit the JAVA_HOME or PATH by which this JVM was found, so libexec/partita-java follows these
     * links.
     */
    private void linkJava(Path staging) throws IOException {
        relink(staging.resolve("libexec/java"), Path.of(System.getProperty("java.home"), "bin", "java"));
        Path named = Path.of(System.getProperty("partita.java")).toAbsolutePath();
        if (!named.startsWith(root)) {
            relink(staging.resolve("libexec/java-as-named"), named);
        }
    }

    private static void relink(Path link, Path target) throws IOException {
        SafeFiles.delete(link);
        Files.createSymbolicLink(link, target);
    }

    /** Overlayfs cannot rename a directory of a lower layer, as in a container whose image has the home. */
    private static void moveAside(Path copy, Path aside) throws IOException {
        try {
            Files.move(copy, aside, StandardCopyOption.ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException e) {
            SafeFiles.delete(copy);
        }
    }

    /**
     * The build id is copied and not linked, so that it still names the daemons' build after the package is upgraded.
     */
    private void linkInPlace(Path staging) throws IOException {
        Files.createDirectory(staging);
        for (String part : List.of("bin", "lib", "libexec", "share")) {
            Files.createSymbolicLink(staging.resolve(part), root.resolve(part));
        }
        Files.copy(root.resolve(BUILD_ID), staging.resolve(BUILD_ID));
    }

    /** Whatever the modes of the original, every user can read the copy and only its owner can change it. */
    private static void copy(Path from, Path to) throws IOException {
        Files.copy(from, to, LinkOption.NOFOLLOW_LINKS);
        if (Files.isSymbolicLink(from)) {
            return;
        }
        Files.setPosixFilePermissions(
                to, PosixFilePermissions.fromString(Files.isExecutable(from) ? "rwxr-xr-x" : SafeFiles.PUBLIC_MODE));
        if (Files.isDirectory(from)) {
            for (Path entry : SafeFiles.list(from)) {
                copy(entry, to.resolve(entry.getFileName()));
            }
        }
    }
}
