package org.partita.server.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;

/** Changes to files that must be whole, private, or both. */
public final class Disk {
    public static final String PRIVATE = "rw-------";
    public static final String PUBLIC = "rw-r--r--";

    private Disk() {}

    /** Replaces a file in one step that survives a power cut. At no time can more users read it than the mode allows. */
    public static void replace(Path file, String text, String mode) {
        replace(file, text.getBytes(UTF_8), mode);
    }

    public static void replace(Path file, byte[] bytes, String mode) {
        try {
            Path directory = Files.createDirectories(file.getParent());
            Path draft = Files.createTempFile(directory, "." + file.getFileName(), null);
            Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(mode));
            rename(draft, file);
        } catch (IOException e) {
            throw cannotWrite(file, e);
        }
    }

    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel directory = FileChannel.open(to.getParent())) {
            directory.force(true);
        }
    }

    public static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new Fatal("cannot read " + file + "; run this as the owner of the cluster's home", e);
        }
    }

    /** A directory's entries in order of name, or none if it does not exist. */
    public static List<Path> list(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new Fatal("cannot read " + directory + "; run this as the owner of the cluster's home", e);
        }
    }

    /** For a secret that an admin has written, perhaps with the usual umask. */
    public static void closeToOthers(Path file) {
        try {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
            if (mode.removeAll(PosixFilePermissions.fromString("------rwx"))) {
                Files.setPosixFilePermissions(file, mode);
            }
        } catch (IOException absentOrAnothers) {
            // Whoever reads it reports the first, and the second is not this cluster's to change.
        }
    }

    public static void createPrivateDirectory(Path directory) throws IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Deletes a file or a tree, if it exists, and follows no link. */
    public static void delete(Path path) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            list(path).forEach(Disk::delete);
        }
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw cannotWrite(path, e);
        }
    }

    public static Fatal cannotWrite(Path path, IOException cause) {
        String reason = cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof FileAlreadyExistsException
                        ? cause.getMessage() + " is in the way"
                        : cause.getMessage();
        return new Fatal("cannot write " + path + " (" + reason + "); mend that, or choose another --home", cause);
    }
}
