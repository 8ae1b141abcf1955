package org.partita.core.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;

/**
 * The formats and protocols that one release of Partita writes and another may read. Each has a version number, which
 * docs/upgrade.md lists.
 */
public enum FormatVersion {
    /** The number of the last migration. */
    SCHEMA("schema", 2),
    HOME("home format", 1),
    SPOOL("spool format", 1),
    BACKUP("backup format", 1),
    LINK("link protocol", 2),
    /** The relay's start.c has the same number. */
    RELAY("relay protocol", 1);

    /** The name of the file that holds the format version of a home or a spool. */
    public static final String FILE_NAME = "format";

    /** Each end of a link gives its protocol version in this header of the handshake. */
    public static final String LINK_HEADER = "Partita-Protocol";

    private final String text;
    private final int current;

    FormatVersion(String text, int current) {
        this.text = text;
        this.current = current;
    }

    public int current() {
        return current;
    }

    /** Throws unless this release supports the version number that the source gives. */
    public void requireSupported(@Nullable String number, Object source) {
        String digits = number == null ? "" : number.strip();
        if (!digits.matches("\\d{1,9}")) {
            throw new FatalException(source + " does not give its " + text + " as a number");
        }
        if (Integer.parseInt(digits) > current) {
            throw new FatalException(source + " has " + text + " " + digits + ", and Partita " + Version.PARTITA
                    + " knows only up to " + current + "; run the newer Partita");
        }
    }

    /**
     * Throws unless this release supports a directory's format version. A directory without a version is new, and
     * passes.
     */
    public void requireSupportedIn(Path directory) {
        Path file = directory.resolve(FILE_NAME);
        try {
            if (Files.exists(file)) {
                requireSupported(Files.readString(file), file);
            }
        } catch (IOException e) {
            throw new FatalException("cannot read " + file + "; let every user read it", e);
        }
    }

    /**
     * Writes the current format version into a directory. Throws if a later release has already written a higher one.
     */
    public void writeTo(Path directory) throws IOException {
        requireSupportedIn(directory);
        Path file = directory.resolve(FILE_NAME);
        // Write only if the version changes, because a mom must be able to start on a full disk.
        if (Files.notExists(file) || Integer.parseInt(Files.readString(file).strip()) < current) {
            Path temporary = Files.createDirectories(directory).resolve(FILE_NAME + ".draft");
            Files.writeString(
                    temporary,
                    current + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
