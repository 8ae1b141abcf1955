package org.partita.tests.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.partita.core.home.Home;
import org.partita.core.home.ThisHost;
import org.partita.core.json.Json;
import org.partita.server.os.OsAccount;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.backup.BackupFile;
import org.partita.server.store.backup.BackupRestorer;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SitePostgres;

/**
 * A stopped cluster, stored as text: an unpacked backup and the rest of the home's files. Machine-specific values are
 * replaced by placeholders.
 */
record ArchivedCluster(Path directory) {
    static final Path ARCHIVE_DIRECTORY = CheckoutPaths.ROOT.resolve("tests/src/test/releases");

    /** The placeholder for the NUL byte that ends each field in a spool's files. */
    private static final String NUL = "@NUL@\n";

    private static final Pattern EXCLUDED_FILES =
            Pattern.compile("(installation|datastore|\\w+_logs\\w*|sched_locks|agent_priv)/.*|.*\\.lock");

    /** Archives a cluster whose moms are stopped: a backup, and the home's files that a backup leaves out. */
    void capture(RealCluster cluster) throws IOException {
        SafeFiles.delete(directory);
        cluster.sh("partita backup kept.zip");
        try (ZipFile zip = new ZipFile(cluster.work.resolve("kept.zip").toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                saveFile(
                        cluster,
                        entry.getName(),
                        new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
            }
        }
        for (String file : files(cluster.home)) {
            if (!EXCLUDED_FILES.matcher(file).matches()) {
                saveFile(cluster, "home/" + file, Files.readString(cluster.home.resolve(file)));
            }
        }
    }

    void saveFile(RealCluster cluster, String name, String text) {
        String neutral =
                text.replace("\0", NUL).replace(cluster.home.getParent().toString(), "@DIR@");
        // Leave "root" alone where it is the top of a fairshare tree or a key in a job's record.

        neutral = neutral.replaceAll(
                "\\b" + Pattern.quote(OsAccount.current().name()) + "\\b(?!\":| +\\d+\\b)", "@USER@");
        neutral = neutral.replaceAll("\\b" + Pattern.quote(ThisHost.name()) + "\\b", "@HOST@");
        neutral = neutral.replaceAll("/sys/fs/cgroup\\S*?/(?=partita\\.\\d)", "@DIR@/cgroup/");
        assertThat(neutral).doesNotContain(CheckoutPaths.ROOT.toString());
        SafeFiles.writeAtomically(directory.resolve(name), neutral, SafeFiles.PUBLIC_MODE);
    }

    String read(RealCluster cluster, String name) {
        return SafeFiles.read(directory.resolve(name))
                .orElseThrow()
                .replace(NUL, "\0")
                .replace("@DIR@", cluster.home.getParent().toString())
                .replace("@USER@", OsAccount.current().name())
                .replace("@HOST@", ThisHost.name());
    }

    /**
     * Installs the home in the cluster, and the schema and rows in an empty database, exactly as the archived version
     * left them.
     */
    void install(RealCluster cluster, String databaseUrl) throws IOException {
        cluster.sh("mkdir -m 755 $PBS_HOME && touch $PBS_HOME/local.lock");
        Path file = cluster.work.resolve("kept.zip");
        // Use a new port, because tests that run in parallel would both find the archived port free.
        String archivedPort = ":"
                + Json.read(read(cluster, "home/local.json"), JsonNode.class).get("port");
        String ownPort = ":" + SitePostgres.freePort();
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (String name : files(directory)) {
                String text = name.startsWith("home/")
                        ? read(cluster, name).replace(archivedPort, ownPort)
                        : read(cluster, name);
                zip.putNextEntry(new ZipEntry(name));
                zip.write(text.getBytes(UTF_8));
                if (name.startsWith("home/")) {
                    SafeFiles.writeAtomically(
                            cluster.home.resolveSibling(name),
                            text,
                            text.startsWith("#!") ? "rwx------" : SafeFiles.PRIVATE_MODE);
                }
            }
        }
        cluster.sh("chmod -R go-w $PBS_HOME");
        SafeFiles.writeAtomically(
                PostgresDatabase.urlFile(new Home(cluster.home)), databaseUrl, SafeFiles.PRIVATE_MODE);
        try (BackupFile backup = BackupFile.open(file);
                BackupRestorer backupRestorer = new BackupRestorer(backup, PostgresDatabase.at(databaseUrl))) {
            backupRestorer.loadStagingSchema();
            backupRestorer.swapInStagingSchema();
        }
    }

    private static List<String> files(Path root) throws IOException {
        try (Stream<Path> all = Files.find(root, Integer.MAX_VALUE, (path, attributes) -> attributes.isRegularFile())) {
            return all.map(file -> root.relativize(file).toString()).sorted().toList();
        }
    }
}
