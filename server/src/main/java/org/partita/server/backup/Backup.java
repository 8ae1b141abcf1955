package org.partita.server.backup;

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
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.Trust;
import org.partita.core.home.Version;
import org.partita.core.home.Versioned;
import org.partita.core.json.Json;
import org.partita.server.postgres.Database;
import org.partita.server.postgres.Failures;
import org.partita.server.postgres.Migrations;
import org.partita.server.process.Disk;

/** Writes a backup. It takes whatever tables the schema has, all in one snapshot, and holds up no writer. */
public final class Backup {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String TABLES = """
            SELECT relname FROM pg_class WHERE relnamespace = 'partita'::regnamespace AND relkind = 'r' AND relname <> ? ORDER BY 1""";
    private static final String COLUMNS = """
            SELECT attname FROM pg_attribute
            WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum""";
    private static final String SEQUENCES = "FROM pg_sequences WHERE schemaname = 'partita' AND last_value IS NOT NULL";

    private final Session session;
    private final ZipOutputStream zip;

    private Backup(Session session, ZipOutputStream zip) {
        this.session = session;
        this.zip = zip;
        zip.setLevel(Deflater.BEST_SPEED);
    }

    /** The file gets its name once it is whole and on the disk. Only its owner can read it. */
    public static Manifest write(Home home, String server, Database database, Path file) {
        try {
            Path draft =
                    Files.createTempFile(file.toAbsolutePath().getParent(), "." + file.getFileName() + ".", ".part");
            draft.toFile().deleteOnExit();
            try (Session session = new Session(database);
                    FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
                    ZipOutputStream zip = new ZipOutputStream(
                            new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES))) {
                Manifest manifest = new Backup(session, zip).everything(home, server);
                zip.finish();
                zip.flush();
                channel.force(true);
                Disk.rename(draft, file.toAbsolutePath());
                return manifest;
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new Fatal("cannot write " + file + " (" + Trust.describe(e) + ")", e);
        } catch (SQLException e) {
            throw new Fatal("no backup was written (" + Failures.cause(e) + ")", e);
        }
    }

    private Manifest everything(Home home, String server) throws SQLException, IOException {
        session.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        String cluster = session.cluster()
                .orElseThrow(() -> new Fatal("the database holds no cluster yet; start one with 'partita up'"));
        long takenAt = session.number("SELECT floor(extract(epoch FROM now()))::int8");
        List<String> names = session.list(TABLES, Migrations.HISTORY);
        // A migration would otherwise change a table that has yet to be read.
        session.run(names.stream()
                .map(name -> "partita." + Session.quoted(name))
                .collect(Collectors.joining(", ", "LOCK ", " IN ACCESS SHARE MODE")));

        List<String> files = HomeFiles.of(home);
        for (String path : files) {
            zip.putNextEntry(new ZipEntry(BackupFile.entryOfFile(path)));
            Files.copy(home.root().resolve(path), zip);
        }
        List<Manifest.Table> tables = new ArrayList<>();
        for (String name : names) {
            tables.add(table(name));
        }
        Map<String, Long> sequences = new TreeMap<>();
        for (String name : session.list("SELECT sequencename " + SEQUENCES)) {
            sequences.put(name, session.number("SELECT last_value " + SEQUENCES + " AND sequencename = ?", name));
        }
        Manifest manifest = new Manifest(
                Versioned.BACKUP.current(),
                Version.PARTITA,
                (int) session.number(Migrations.VERSION),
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

    private Manifest.Table table(String name) throws SQLException, IOException {
        List<String> columns = session.list(COLUMNS, "partita." + Session.quoted(name));
        zip.putNextEntry(new ZipEntry(BackupFile.entryOfTable(name)));
        // Rows come one by one, and each call to the compressor has a cost.
        OutputStream out = new BufferedOutputStream(zip, BUFFER_BYTES);
        long rows =
                session.copier().copyOut("COPY " + Session.target(Database.SCHEMA, name, columns) + " TO STDOUT", out);
        out.flush();
        return new Manifest.Table(name, columns, rows);
    }
}
