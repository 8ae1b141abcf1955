package org.partita.server.store.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.function.Uncheck;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.json.Json;
import org.partita.core.value.Text;
import org.partita.server.store.postgres.DatabaseErrors;

/**
 * An open backup whose checksums have all been verified. It is a ZIP file with a manifest, tables/NAME and home/PATH.
 */
public final class BackupFile implements AutoCloseable {
    static final String MANIFEST = "manifest.json";

    /** The size limit for an entry that is read into memory. */
    private static final int MAX_FILE_BYTES = 32 << 20;

    private final Path path;
    private final ZipFile zip;
    private final BackupManifest manifest;

    private BackupFile(Path path, ZipFile zip) throws IOException {
        this.path = path;
        this.zip = zip;
        verifyChecksum(MANIFEST);
        JsonNode json = Json.MAPPER.readTree(readEntry(MANIFEST));
        FormatVersion.BACKUP.requireSupported(json.path("format").asText(), path);
        FormatVersion.SCHEMA.requireSupported(json.path("schema").asText(), path);
        manifest = Json.MAPPER.treeToValue(json, BackupManifest.class);
        for (String file : manifest.files()) {
            if (!BackedUpHomeFiles.isBackedUp(file)) {
                throw new ZipException(Text.excerpt(file, 100) + " is no file of a home");
            }
            verifyChecksum(fileEntryName(file));
        }
        for (BackupManifest.Table table : manifest.tables()) {
            verifyChecksum(tableEntryName(table.name()));
        }
    }

    public static BackupFile open(Path path) {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new FatalException("cannot read " + path + "; name a file that 'partita backup' wrote");
        }
        try {
            ZipFile zip = new ZipFile(path.toFile());
            try {
                return new BackupFile(path, zip);
            } catch (IOException | RuntimeException e) {
                zip.close();
                throw e;
            }
        } catch (IOException e) {
            throw damaged(path, e);
        }
    }

    static String tableEntryName(String name) {
        return "tables/" + name;
    }

    static String fileEntryName(String path) {
        return "home/" + path;
    }

    public BackupManifest manifest() {
        return manifest;
    }

    /** Reads a backed-up file, given its path relative to the home. */
    public byte[] readHomeFile(String name) {
        try {
            return readEntry(fileEntryName(name));
        } catch (IOException e) {
            throw damaged(path, e);
        }
    }

    InputStream openTable(BackupManifest.Table table) throws IOException {
        return zip.getInputStream(entry(tableEntryName(table.name())));
    }

    @Override
    public void close() {
        Uncheck.run(zip::close);
    }

    private byte[] readEntry(String name) throws IOException {
        try (InputStream in = zip.getInputStream(entry(name))) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new ZipException(name + " has more than " + MAX_FILE_BYTES + " bytes");
            }
            return bytes;
        }
    }

    /** ZipFile does not verify checksums itself. */
    private void verifyChecksum(String name) throws IOException {
        ZipEntry entry = entry(name);
        try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            if (in.transferTo(OutputStream.nullOutputStream()) != entry.getSize()
                    || in.getChecksum().getValue() != entry.getCrc()) {
                throw new ZipException(name + " does not match its checksum");
            }
        }
    }

    private ZipEntry entry(String name) throws ZipException {
        return Optional.ofNullable(zip.getEntry(name)).orElseThrow(() -> new ZipException("it lacks " + name));
    }

    private static FatalException damaged(Path path, IOException cause) {
        return new FatalException(
                path + " is cut short, damaged or no backup (" + DatabaseErrors.rootCauseMessage(cause)
                        + "); use another copy",
                cause);
    }
}
