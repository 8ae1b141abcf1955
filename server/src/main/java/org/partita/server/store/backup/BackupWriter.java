package org.partita.server.store.backup;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.partita.core.error.FatalException;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.core.home.Version;
import org.partita.core.json.Json;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.postgres.DatabaseErrors;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.server.store.postgres.SchemaMigrations;

/**
 * Writes a backup. It copies whatever tables the schema has from one database snapshot, and does not block the server's
 * writes.
 */
public final class BackupWriter {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String TABLES_SQL = """
            SELECT relname FROM pg_class WHERE relnamespace = 'partita'::regnamespace AND relkind = 'r' AND relname <> ? ORDER BY 1""";
    private static final String COLUMNS_SQL = """
            SELECT attname FROM pg_attribute
            WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum""";
    private static final String FROM_SEQUENCES_SQL =
            "FROM pg_sequences WHERE schemaname = 'partita' AND last_value IS NOT NULL";

    private final BackupConnection connection;
    private final ZipOutputStream zip;

    private BackupWriter(BackupConnection connection, ZipOutputStream zip) {
        this.connection = connection;
        this.zip = zip;
        zip.setLevel(Deflater.BEST_SPEED);
    }

    /**
     * Writes to a temporary file, which is renamed once it is complete and synced to disk. Only its owner can read it.
     */
    public static BackupManifest write(Home home, String server, PostgresDatabase database, Path file) {
        try {
            Path tempFile =
                    Files.createTempFile(file.toAbsolutePath().getParent(), "." + file.getFileName() + ".", ".part");
            tempFile.toFile().deleteOnExit();
            try (BackupConnection connection = new BackupConnection(database);
                    FileChannel channel = FileChannel.open(tempFile, StandardOpenOption.WRITE);
                    ZipOutputStream zip = new ZipOutputStream(
                            new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES))) {
                BackupManifest manifest = new BackupWriter(connection, zip).writeAll(home, server);
                zip.finish();
                zip.flush();
                channel.force(true);
                SafeFiles.rename(tempFile, file.toAbsolutePath());
                return manifest;
            } finally {
                Files.deleteIfExists(tempFile);
            }
        } catch (IOException e) {
            throw new FatalException("cannot write " + file + " (" + FileTrustCheck.describe(e) + ")", e);
        } catch (SQLException e) {
            throw new FatalException("no backup was written (" + DatabaseErrors.rootCauseMessage(e) + ")", e);
        }
    }

    private BackupManifest writeAll(Home home, String server) throws SQLException, IOException {
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        String cluster = connection
                .clusterId()
                .orElseThrow(
                        () -> new FatalException("the database holds no cluster yet; start one with 'partita up'"));
        long takenAt = connection.queryLong("SELECT floor(extract(epoch FROM now()))::int8");
        List<String> names = connection.queryStrings(TABLES_SQL, SchemaMigrations.HISTORY_TABLE);
        // The lock stops a migration from changing a table that has not been read yet.
        connection.execute(names.stream()
                .map(name -> "partita." + BackupConnection.quoteIdentifier(name))
                .collect(Collectors.joining(", ", "LOCK ", " IN ACCESS SHARE MODE")));

        List<String> files = BackedUpHomeFiles.list(home);
        for (String path : files) {
            zip.putNextEntry(new ZipEntry(BackupFile.fileEntryName(path)));
            Files.copy(home.root().resolve(path), zip);
        }
        List<BackupManifest.Table> tables = new ArrayList<>();
        for (String name : names) {
            tables.add(writeTable(name));
        }
        Map<String, Long> sequences = new TreeMap<>();
        for (String name : connection.queryStrings("SELECT sequencename " + FROM_SEQUENCES_SQL)) {
            sequences.put(
                    name,
                    connection.queryLong("SELECT last_value " + FROM_SEQUENCES_SQL + " AND sequencename = ?", name));
        }
        BackupManifest manifest = new BackupManifest(
                FormatVersion.BACKUP.current(),
                Version.PARTITA,
                (int) connection.queryLong(SchemaMigrations.VERSION_SQL),
                server,
                cluster,
                takenAt,
                tables,
                sequences,
                files);
        zip.putNextEntry(new ZipEntry(BackupFile.MANIFEST));
        zip.write(Json.bytes(manifest));
        return manifest;
    }

    private BackupManifest.Table writeTable(String name) throws SQLException, IOException {
        List<String> columns =
                connection.queryStrings(COLUMNS_SQL, "partita." + BackupConnection.quoteIdentifier(name));
        zip.putNextEntry(new ZipEntry(BackupFile.tableEntryName(name)));
        // COPY delivers rows one by one, so they are buffered to save calls to the compressor.
        OutputStream out = new BufferedOutputStream(zip, BUFFER_BYTES);
        long rows = connection
                .copyManager()
                .copyOut(
                        "COPY " + BackupConnection.copyTarget(PostgresDatabase.SCHEMA, name, columns) + " TO STDOUT",
                        out);
        out.flush();
        return new BackupManifest.Table(name, columns, rows);
    }
}
