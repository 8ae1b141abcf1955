package org.partita.server.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.partita.core.error.Fatal;
import org.partita.core.home.Versioned;
import org.partita.core.json.Json;
import org.partita.core.value.Text;
import org.partita.server.postgres.Failures;

/** A backup that has been read through and found whole: a ZIP file of a manifest, tables/NAME and home/PATH. */
public final class BackupFile implements AutoCloseable {
    static final String MANIFEST = "manifest.json";

    /** For what is read into memory. */
    private static final int LARGEST_FILE = 32 << 20;

    private final Path path;
    private final ZipFile zip;
    private final Manifest manifest;

    private BackupFile(Path path, ZipFile zip) throws IOException {
        this.path = path;
        this.zip = zip;
        verify(MANIFEST);
        JsonNode json = Json.MAPPER.readTree(bytes(MANIFEST));
        Versioned.BACKUP.require(json.path("format").asText(), path);
        Versioned.SCHEMA.require(json.path("schema").asText(), path);
        manifest = Json.MAPPER.treeToValue(json, Manifest.class);
        for (String file : manifest.files()) {
            if (!HomeFiles.isKept(file)) {
                throw new ZipException(Text.excerpt(file, 100) + " is no file of a home");
            }
            verify(entryOfFile(file));
        }
        for (Manifest.Table table : manifest.tables()) {
            verify(entryOfTable(table.name()));
        }
    }

    public static BackupFile open(Path path) {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new Fatal("cannot read " + path + "; name a file that 'partita backup' wrote");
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

    static String entryOfTable(String name) {
        return "tables/" + name;
    }

    static String entryOfFile(String path) {
        return "home/" + path;
    }

    public Manifest manifest() {
        return manifest;
    }

    /** Takes its path in the home. */
    public byte[] file(String name) {
        try {
            return bytes(entryOfFile(name));
        } catch (IOException e) {
            throw damaged(path, e);
        }
    }

    InputStream rows(Manifest.Table table) throws IOException {
        return zip.getInputStream(entry(entryOfTable(table.name())));
    }

    @Override
    public void close() {
        try {
            zip.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] bytes(String name) throws IOException {
        try (InputStream in = zip.getInputStream(entry(name))) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new ZipException(name + " has more than " + LARGEST_FILE + " bytes");
            }
            return bytes;
        }
    }

    /** ZipFile itself compares no checksums. */
    private void verify(String name) throws IOException {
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

    private static Fatal damaged(Path path, IOException cause) {
        return new Fatal(
                path + " is cut short, damaged or no backup (" + Failures.cause(cause) + "); use another copy", cause);
    }
}
