package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.event.EventLogReader;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.QueryPool;
import org.partita.server.store.backup.BackedUpHomeFiles;
import org.partita.server.store.backup.BackupFile;
import org.partita.server.store.backup.BackupManifest;
import org.partita.server.store.backup.BackupRestorer;
import org.partita.server.store.backup.BackupWriter;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

/** Tests backup and restore against a real PostgreSQL, without any daemon. */
@ExtendWith(SharedFixtures.class)
class DatabaseBackupTest {
    private final TestPostgres postgres;
    private final String url;
    private final Home home;
    private final Path file;

    DatabaseBackupTest(TestPostgres postgres, @TempDir Path scratch) {
        this.postgres = postgres;
        url = postgres.newDatabase();
        home = new Home(scratch.resolve("home"));
        file = scratch.resolve("backup");
        PostgresDatabase.at(url).migrate();
        postgres.query(url, """
                INSERT INTO secrets VALUES ('job_tokens', 'one');
                UPDATE lease SET epoch = 3, revision = 1, next_job_id = 50;
                INSERT INTO events VALUES (1, now(), 'queue', 'a', 'created', 'me');
                INSERT INTO jobs (id, state, name, owner, queue, submitted_at, record) VALUES (7, 'Q', E'a\\tb\\n\\\\.\\n é', 'me', 'q', now(), '{"b": 1,  "a": 2}');
                INSERT INTO job_inputs (job_id, script, record) VALUES (7, '\\x00ff0d0a', '{}');
                INSERT INTO fairshare_accounts VALUES ('s', 'me', 0.1::float8 + 0.2, now());
                INSERT INTO pending_lines (at, lines) VALUES (1, 'one'), (2, 'two')""");
        Stream.of(
                        "local.json",
                        "host.key",
                        "sched_priv_a/holidays",
                        "sched_priv_a/sched.lock",
                        "mom_priv/n1/config",
                        "server_priv/database.url")
                .forEach(name -> SafeFiles.writeAtomically(
                        home.root().resolve(name), "text of " + name, SafeFiles.PRIVATE_MODE));
        BackupWriter.write(home, "srv", PostgresDatabase.at(url), file);
    }

    @Test
    void anEmptyDatabaseGetsEveryRowAndIndexAndCountsOnFromFarAhead() {
        String other = postgres.newDatabase();
        Home fresh = new Home(home.root().resolveSibling("fresh"));
        try (BackupFile backup = BackupFile.open(file);
                BackupRestorer backupRestorer = new BackupRestorer(backup, PostgresDatabase.at(other))) {
            assertThat(backupRestorer.hasSameCluster("me")).isFalse();
            backupRestorer.loadStagingSchema();
            assertThat(backupRestorer.replaceCluster(null, true)).isEqualTo(50 + BackupRestorer.JOB_ID_GAP);
            BackedUpHomeFiles.restore(backup, fresh, true);

            Stream.concat(
                            backup.manifest().tables().stream()
                                    .map(BackupManifest.Table::name)
                                    .filter(name -> !name.matches("lease|restores"))
                                    .map(name -> "SELECT t::text FROM " + name + " t"),
                            Stream.of(
                                    "SELECT indexdef FROM pg_indexes WHERE schemaname = 'partita' ORDER BY 1",
                                    "SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'partita'::regnamespace ORDER BY 1",
                                    "INSERT INTO pending_lines (at, lines) VALUES (3, 'three') RETURNING id"))
                    .forEach(sql ->
                            assertThat(postgres.query(other, sql)).as(sql).isEqualTo(postgres.query(url, sql)));
            assertThat(backup.manifest().files())
                    .containsExactlyInAnyOrder("local.json", "host.key", "sched_priv_a/holidays", "mom_priv/n1/config");
        }
        PostgresDatabase.at(other).migrate();
        assertThat(fresh.credentialFile()).hasContent("text of host.key");
        assertThat(postgres.query(other, "SELECT epoch > 1e12, revision > 1e15 FROM lease"))
                .containsExactly("true|true");
        EventLogReader log = new EventLogReader(
                new QueryPool(postgres.vertx(), PostgresDatabase.at(other).connector()), () -> "srv");
        assertThatThrownBy(() -> log.read(0, Long.MAX_VALUE - 1).await()).hasMessageContaining("list again");
    }

    @Test
    void aRestoreRespectsWhatItReplaces() throws IOException {
        try (BackupFile backup = BackupFile.open(file);
                BackupRestorer backupRestorer = new BackupRestorer(backup, PostgresDatabase.at(url))) {
            postgres.query(
                    url, "UPDATE lease SET holder = 'spare', expires_at = 'infinity', next_job_id = 90, epoch = 9e15");
            assertThatThrownBy(() -> backupRestorer.hasSameCluster("head"))
                    .hasMessageContaining("server of spare is using");
            postgres.query(url, "UPDATE secrets SET value = 'two'");
            assertThatThrownBy(() -> backupRestorer.hasSameCluster("spare"))
                    .hasMessageContaining("holds another cluster");
        }
        byte[] whole = Files.readAllBytes(file);
        rewrite("tables/job_inputs", text -> text.replace("7\t", "8\t"));
        try (BackupFile backup = BackupFile.open(file);
                BackupRestorer backupRestorer = new BackupRestorer(backup, PostgresDatabase.at(url))) {
            assertThatThrownBy(backupRestorer::loadStagingSchema)
                    .isInstanceOf(FatalException.class)
                    .hasMessageContainingAll("nothing was restored", "foreign key");
        }
        assertThat(postgres.query(url, "SELECT job_id, to_regnamespace('partita_restoring')::text FROM job_inputs"))
                .containsExactly("7|null");

        try (BackupFile backup = BackupFile.open(Files.write(file, whole));
                BackupRestorer backupRestorer = new BackupRestorer(backup, PostgresDatabase.at(url))) {
            backupRestorer.loadStagingSchema();
            assertThat(backupRestorer.replaceCluster(60L, true)).isEqualTo(90);
        }
        assertThat(postgres.query(url, "SELECT epoch FROM lease")).containsExactly("9000000000000001");
    }

    @Test
    void whatWasRevokedSinceStaysRevoked() {
        postgres.query(url, """
                INSERT INTO tokens (sha256, username, groups, host, read_only, created_at)
                VALUES ('kept', 'me', '{}', 'h', false, now()), ('stolen', 'me', '{}', 'h', false, now());
                INSERT INTO invitations VALUES ('withdrawn', null, 'infinity');
                INSERT INTO hosts VALUES ('good', 'g', false, now()), ('bad', 'b', false, now())""");
        Path later = file.resolveSibling("later");
        BackupWriter.write(home, "srv", PostgresDatabase.at(url), later);
        postgres.query(url, """
                DELETE FROM tokens WHERE sha256 = 'stolen'; DELETE FROM invitations;
                UPDATE hosts SET revoked_at = now() WHERE name = 'bad'""");

        try (BackupFile backup = BackupFile.open(later);
                BackupRestorer backupRestorer = new BackupRestorer(backup, PostgresDatabase.at(url))) {
            backupRestorer.loadStagingSchema();
            backupRestorer.replaceCluster(null, true);
        }

        assertThat(postgres.query(url, """
                SELECT sha256 FROM tokens UNION SELECT sha256 FROM invitations UNION SELECT name FROM hosts WHERE revoked_at IS NULL""")).containsExactlyInAnyOrder("kept", "good");
    }

    @Test
    void aFileThatIsCutDamagedOrTooNewIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length < whole.length; length += 97) {
            assertRefused(Arrays.copyOf(whole, length), "cut short");
        }
        byte[] damaged = whole.clone();
        damaged[new String(whole, ISO_8859_1).indexOf("tables/jobs") + 30] ^= 1;
        assertRefused(damaged, "damaged");

        Map.of("\"format\":", "has backup format 9", "\"schema\":", "has schema 9")
                .forEach((field, message) -> {
                    SafeFiles.writeAtomically(file, whole, SafeFiles.PRIVATE_MODE);
                    rewrite("manifest.json", text -> text.replace(field, "\"new_field\":1," + field + "9"));
                    assertThatThrownBy(() -> BackupFile.open(file))
                            .hasMessageContainingAll(message, "run the newer Partita");
                });
        SafeFiles.writeAtomically(file, whole, SafeFiles.PRIVATE_MODE);
        rewrite("manifest.json", text -> text.replace("host.key", "../host.key"));
        assertThatThrownBy(() -> BackupFile.open(file)).hasMessageContaining("is no file of a home");
    }

    private void assertRefused(byte[] bytes, String message) throws IOException {
        Files.write(file, bytes);
        assertThatThrownBy(() -> BackupFile.open(file))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(message);
    }

    private void rewrite(String entry, UnaryOperator<String> edit) {
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            Files.writeString(zip.getPath(entry), edit.apply(Files.readString(zip.getPath(entry))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
