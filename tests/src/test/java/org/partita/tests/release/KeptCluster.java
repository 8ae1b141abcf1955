package org.partita.tests.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.ServerSocket;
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
import org.partita.server.backup.BackupFile;
import org.partita.server.backup.Restore;
import org.partita.server.postgres.Database;
import org.partita.server.process.Account;
import org.partita.server.process.Disk;
import org.partita.tests.fixture.Checkout;
import org.partita.tests.fixture.Cluster;

/**
 * A cluster at rest, as text: an unpacked backup, with the rest of the home's files. What belongs to a machine is replaced by
 * placeholders.
 */
record KeptCluster(Path directory) {
    static final Path ALL = Checkout.ROOT.resolve("tests/src/test/releases");

    /** Ends each field of a spool's files. */
    private static final String NUL = "@NUL@\n";

    private static final Pattern NOT_KEPT =
            Pattern.compile("(installation|datastore|\\w+_logs\\w*|sched_locks|agent_priv)/.*|.*\\.lock");

    /** Takes a backup of a cluster whose moms are stopped, and the files that are not in one. */
    void record(Cluster cluster) throws IOException {
        Disk.delete(directory);
        cluster.sh("partita backup kept.zip");
        try (ZipFile zip = new ZipFile(cluster.work.resolve("kept.zip").toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                keep(
                        cluster,
                        entry.getName(),
                        new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
            }
        }
        for (String file : files(cluster.home)) {
            if (!NOT_KEPT.matcher(file).matches()) {
                keep(cluster, "home/" + file, Files.readString(cluster.home.resolve(file)));
            }
        }
    }

    void keep(Cluster cluster, String name, String text) {
        String neutral =
                text.replace("\0", NUL).replace(cluster.home.getParent().toString(), "@DIR@");
        // The top of a fairshare tree is called root too, and so is a key in a job's record.

        neutral =
                neutral.replaceAll("\\b" + Pattern.quote(Account.current().name()) + "\\b(?!\":| +\\d+\\b)", "@USER@");
        neutral = neutral.replaceAll("\\b" + Pattern.quote(ThisHost.name()) + "\\b", "@HOST@");
        neutral = neutral.replaceAll("/sys/fs/cgroup\\S*?/(?=partita\\.\\d)", "@DIR@/cgroup/");
        assertThat(neutral).doesNotContain(Checkout.ROOT.toString());
        Disk.replace(directory.resolve(name), neutral, Disk.PUBLIC);
    }

    String read(Cluster cluster, String name) {
        return Disk.read(directory.resolve(name))
                .orElseThrow()
                .replace(NUL, "\0")
                .replace("@DIR@", cluster.home.getParent().toString())
                .replace("@USER@", Account.current().name())
                .replace("@HOST@", ThisHost.name());
    }

    /** Gives a cluster the home, and an empty database the schema and rows, exactly as their version left them. */
    void install(Cluster cluster, String databaseUrl) throws IOException {
        cluster.sh("mkdir -m 755 $PBS_HOME && touch $PBS_HOME/local.lock");
        Path file = cluster.work.resolve("kept.zip");
        // Tests that run side by side would both find the kept port free.
        String keptPort = ":"
                + Json.read(read(cluster, "home/local.json"), JsonNode.class).get("port");
        String ownPort = ":" + freePort();
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (String name : files(directory)) {
                String text =
                        name.startsWith("home/") ? read(cluster, name).replace(keptPort, ownPort) : read(cluster, name);
                zip.putNextEntry(new ZipEntry(name));
                zip.write(text.getBytes(UTF_8));
                if (name.startsWith("home/")) {
                    Disk.replace(
                            cluster.home.resolveSibling(name),
                            text,
                            text.startsWith("#!") ? "rwx------" : Disk.PRIVATE);
                }
            }
        }
        cluster.sh("chmod -R go-w $PBS_HOME");
        Disk.replace(Database.urlFile(new Home(cluster.home)), databaseUrl, Disk.PRIVATE);
        try (BackupFile backup = BackupFile.open(file);
                Restore restore = new Restore(backup, Database.at(databaseUrl))) {
            restore.load();
            restore.adopt();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0)) {
            return socket.getLocalPort();
        }
    }

    private static List<String> files(Path root) throws IOException {
        try (Stream<Path> all = Files.find(root, Integer.MAX_VALUE, (path, attributes) -> attributes.isRegularFile())) {
            return all.map(file -> root.relativize(file).toString()).sorted().toList();
        }
    }
}
