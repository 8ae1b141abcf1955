package org.partita.server.local;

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
import org.partita.server.process.Disk;

/**
 * A tree of bin, lib and libexec. A cluster runs from a copy in its home, which a rebuild does not disturb.
 * The machine's own cluster runs a package in place, and its copy is only links and the build's id.
 */
record Installation(Path root) {
    private static final String BUILD_ID = "build-id";
    private static final String PACKAGED = "packaged";

    /** The one that this program runs from. */
    static Installation current() {
        return new Installation(Path.of(requireNonNull(System.getProperty("partita.exec"), "partita.exec")));
    }

    static Path copyIn(Home home) {
        return home.root().resolve("installation");
    }

    /** Whether a package manager keeps it up to date. */
    boolean isPackaged() {
        return Files.exists(root.resolve(PACKAGED));
    }

    private boolean runsInPlace(Home home) {
        return isPackaged() && SystemConf.OF_MACHINE.leadsTo(home);
    }

    boolean isCopiedTo(Home home) {
        return (!runsInPlace(home) || Files.isSymbolicLink(copyIn(home).resolve("lib")))
                && Disk.read(root.resolve(BUILD_ID))
                        .equals(Disk.read(copyIn(home).resolve(BUILD_ID)));
    }

    /** Replaces the home's copy. No daemon may be running from it. */
    void copyTo(Home home) {
        Path copy = copyIn(home);
        Path draft = copy.resolveSibling(copy.getFileName() + ".new");
        try {
            Disk.delete(draft);
            if (runsInPlace(home)) {
                link(draft);
            } else {
                copy(root, draft);
                Disk.delete(draft.resolve(PACKAGED));
                linkJava(draft);
            }
            // Running jobs have its commands on their PATH, and miss them only between the two renames.
            Path replaced = copy.resolveSibling(copy.getFileName() + ".old");
            Disk.delete(replaced);
            if (Files.exists(copy)) {
                moveAside(copy, replaced);
            }
            Files.move(draft, copy);
            Disk.delete(replaced);
        } catch (IOException e) {
            throw Disk.cannotWrite(copy, e);
        }
    }

    /** Daemons have neither the JAVA_HOME nor the PATH by which this JVM was found, so libexec/partita-java follows these links. */
    private void linkJava(Path draft) throws IOException {
        relink(draft.resolve("libexec/java"), Path.of(System.getProperty("java.home"), "bin", "java"));
        Path named = Path.of(System.getProperty("partita.java")).toAbsolutePath();
        if (!named.startsWith(root)) {
            relink(draft.resolve("libexec/java-as-named"), named);
        }
    }

    private static void relink(Path link, Path target) throws IOException {
        Disk.delete(link);
        Files.createSymbolicLink(link, target);
    }

    /** Overlayfs cannot rename a directory of a lower layer, as in a container whose image has the home. */
    private static void moveAside(Path copy, Path aside) throws IOException {
        try {
            Files.move(copy, aside, StandardCopyOption.ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException e) {
            Disk.delete(copy);
        }
    }

    /** The id stays that of the daemons' build when the package is upgraded. */
    private void link(Path draft) throws IOException {
        Files.createDirectory(draft);
        for (String part : List.of("bin", "lib", "libexec", "share")) {
            Files.createSymbolicLink(draft.resolve(part), root.resolve(part));
        }
        Files.copy(root.resolve(BUILD_ID), draft.resolve(BUILD_ID));
    }

    /** Whatever the modes of the original, every user can read the copy and only its owner can change it. */
    private static void copy(Path from, Path to) throws IOException {
        Files.copy(from, to, LinkOption.NOFOLLOW_LINKS);
        if (Files.isSymbolicLink(from)) {
            return;
        }
        Files.setPosixFilePermissions(
                to, PosixFilePermissions.fromString(Files.isExecutable(from) ? "rwxr-xr-x" : Disk.PUBLIC));
        if (Files.isDirectory(from)) {
            for (Path entry : Disk.list(from)) {
                copy(entry, to.resolve(entry.getFileName()));
            }
        }
    }
}
