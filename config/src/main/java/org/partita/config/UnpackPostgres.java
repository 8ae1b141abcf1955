package org.partita.config;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** Unpacks PostgreSQL from the class path, so that the build needs neither tar nor xz. */
public final class UnpackPostgres {
    /** These serve only to compile against PostgreSQL. */
    private static final Pattern UNUSED = Pattern.compile(".*(\\.a|/pgxs/.*|/pkgconfig/.*)");

    private static final int OWNER_EXECUTES = 0b001_000_000;

    private UnpackPostgres() {}

    /**
     * The arguments are the archive's resource name and the target directory. Nothing is done if that directory exists.
     */
    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[1]);
        if (Files.exists(directory)) {
            return;
        }
        Path draft = Files.createTempDirectory(directory.getParent(), "unpacking");
        try (InputStream archive =
                        requireNonNull(UnpackPostgres.class.getResourceAsStream(arguments[0]), arguments[0]);
                TarArchiveInputStream tar =
                        new TarArchiveInputStream(new XZCompressorInputStream(new BufferedInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (!entry.isDirectory() && !UNUSED.matcher(entry.getName()).matches()) {
                    unpack(entry, tar, draft);
                }
            }
        }
        Files.move(draft, directory);
    }

    private static void unpack(TarArchiveEntry entry, InputStream content, Path directory) throws IOException {
        Path file = entry.resolveIn(directory);
        Files.createDirectories(file.getParent());
        if (entry.isSymbolicLink()) {
            Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
            Files.createLink(file, directory.resolve(entry.getLinkName()));
        } else {
            Files.copy(content, file);
            boolean program = (entry.getMode() & OWNER_EXECUTES) != 0;
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(program ? "rwxr-xr-x" : "rw-r--r--"));
        }
    }
}
