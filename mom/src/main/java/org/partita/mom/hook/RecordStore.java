package org.partita.mom.hook;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.partita.core.error.FatalException;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.json.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores JSON records as files in a private directory, so that a restarted mom can read them back. Each is replaced
 * atomically.
 */
record RecordStore<T>(Path directory, Class<T> type) {
    private static final Logger LOG = LoggerFactory.getLogger(RecordStore.class);
    private static final String DRAFT = ".draft";

    /** Reads all the records, and deletes files that a crash has left incomplete. */
    Map<String, T> load() {
        Map<String, T> records = new TreeMap<>();
        try {
            Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
                for (Path file : files) {
                    read(file).ifPresent(found -> records.put(file.getFileName().toString(), found));
                }
            }
        } catch (IOException e) {
            throw new FatalException("cannot use " + directory + ": " + FileTrustCheck.describe(e), e);
        }
        return records;
    }

    /** Returns whether the record was stored. */
    boolean put(String name, T value) {
        try {
            Path draft = Files.write(directory.resolve(DRAFT), Json.bytes(value));
            Files.move(draft, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            LOG.error("Cannot write {} in {}: {}", name, directory, e.toString());
            return false;
        }
    }

    void remove(String name) {
        try {
            Files.deleteIfExists(directory.resolve(name));
        } catch (IOException e) {
            LOG.error("Cannot remove {} from {}: {}", name, directory, e.toString());
        }
    }

    private Optional<T> read(Path file) throws IOException {
        try {
            if (!file.endsWith(DRAFT)) {
                return Optional.of(Json.read(Files.readAllBytes(file), type));
            }
        } catch (UncheckedIOException torn) {
            LOG.warn("Dropping {}, which cannot be read", file);
        }
        Files.delete(file);
        return Optional.empty();
    }
}
