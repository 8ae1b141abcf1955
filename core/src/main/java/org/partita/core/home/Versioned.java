package org.partita.core.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.partita.core.error.Fatal;

/** What one version of Partita writes and another may read. Each has a number, which docs/upgrade.md lists. */
public enum Versioned {
    /** The number of the last migration. */
    SCHEMA("schema", 2),
    HOME("home format", 1),
    SPOOL("spool format", 1),
    BACKUP("backup format", 1),
    LINK("link protocol", 2),
    /** The relay's start.c has the same number. */
    RELAY("relay protocol", 1);

    /** The name of the file that holds the number of a home or a spool. */
    public static final String FILE = "format";

    /** Each end of a link names its protocol in this header of the handshake. */
    public static final String LINK_HEADER = "Partita-Protocol";

    private final String text;
    private final int current;

    Versioned(String text, int current) {
        this.text = text;
        this.current = current;
    }

    public int current() {
        return current;
    }

    /** Fails unless this version knows the number that something has. */
    public void require(String number, Object holder) {
        String digits = number.strip();
        if (!digits.matches("\\d{1,9}")) {
            throw new Fatal(holder + " does not give its " + text + " as a number");
        }
        if (Integer.parseInt(digits) > current) {
            throw new Fatal(holder + " has " + text + " " + digits + ", and Partita " + Version.PARTITA
                    + " knows only up to " + current + "; run the newer Partita");
        }
    }

    /** The same for a directory. One that has no number yet is new. */
    public void requireOf(Path directory) {
        Path file = directory.resolve(FILE);
        try {
            if (Files.exists(file)) {
                require(Files.readString(file), file);
            }
        } catch (IOException e) {
            throw new Fatal("cannot read " + file + "; let every user read it", e);
        }
    }

    /** Marks a directory as this version's, unless a later one has. */
    public void stamp(Path directory) throws IOException {
        requireOf(directory);
        Path file = directory.resolve(FILE);
        // A mom must be able to start on a full disk.
        if (Files.notExists(file) || Integer.parseInt(Files.readString(file).strip()) < current) {
            Path draft = Files.createDirectories(directory).resolve(FILE + ".draft");
            Files.writeString(
                    draft,
                    current + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
