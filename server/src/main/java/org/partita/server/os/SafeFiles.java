package org.partita.server.os;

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
import org.partita.core.error.FatalException;

/** File operations that must be atomic, private, or both. */
public final class SafeFiles {
    public static final String PRIVATE_MODE = "rw-------";
    public static final String PUBLIC_MODE = "rw-r--r--";

    private SafeFiles() {}

    /** Replaces a file atomically and durably. At no time can more users read it than the mode allows. */
    public static void writeAtomically(Path file, String text, String mode) {
        writeAtomically(file, text.getBytes(UTF_8), mode);
    }

    public static void writeAtomically(Path file, byte[] bytes, String mode) {
        try {
            Path directory = Files.createDirectories(file.getParent());
            Path tempFile = Files.createTempFile(directory, "." + file.getFileName(), null);
            Files.write(tempFile, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.setPosixFilePermissions(tempFile, PosixFilePermissions.fromString(mode));
            rename(tempFile, file);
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
            throw new FatalException("cannot read " + file + "; run this as the owner of the cluster's home", e);
        }
    }

    /** A directory's entries in order of name, or none if it does not exist. */
    public static List<Path> list(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new FatalException("cannot read " + directory + "; run this as the owner of the cluster's home", e);
        }
    }

    /** Protects a secret that an admin has written, perhaps with the usual umask. */
    public static void removeWorldAccess(Path file) {
        try {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
            if (mode.removeAll(PosixFilePermissions.fromString("------rwx"))) {
                Files.setPosixFilePermissions(file, mode);
            }
        } catch (IOException missingOrNotOwned) {
            // A missing file is reported by the code that reads it, and another user's file must be left alone.
        }
    }

    public static void createPrivateDirectory(Path directory) throws IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Deletes a file or a directory tree, if it exists, without following links. */
    public static void delete(Path path) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            list(path).forEach(SafeFiles::delete);
        }
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw cannotWrite(path, e);
        }
    }

    public static FatalException cannotWrite(Path path, IOException cause) {
        String reason = cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof FileAlreadyExistsException
                        ? cause.getMessage() + " is in the way"
                        : cause.getMessage();
        return new FatalException(
                "cannot write " + path + " (" + reason + "); mend that, or choose another --home", cause);
    }
}
