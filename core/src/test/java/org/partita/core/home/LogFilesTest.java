package org.partita.core.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFilesTest {
    @AfterEach
    void quiet() {
        LogSetup.disable();
    }

    @Test
    void aDaemonThatStartsDeletesItsOldLogsAndNoOtherFile(@TempDir Path logs) throws IOException {
        LocalDate today = LocalDate.now(ZoneId.systemDefault());
        Path old = Files.createFile(logs.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(today.minusDays(40)) + ".0"));
        Path recent =
                Files.createFile(logs.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(today.minusDays(20)) + ".0"));
        Path notes = Files.createFile(logs.resolve("notes"));

        LogSetup.toDirectory(logs);

        await().until(() -> Files.notExists(old));
        assertThat(List.of(recent, notes)).allMatch(Files::exists);
    }

    @Test
    void otherUsersCanReadNoLogOldOrNew(@TempDir Path logs) throws IOException {
        LocalDate yesterday = LocalDate.now(ZoneId.systemDefault()).minusDays(1);
        Path old = Files.createFile(logs.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(yesterday) + ".0"));
        Files.setPosixFilePermissions(old, PosixFilePermissions.fromString("rw-r--r--"));

        LogSetup.toDirectory(logs);

        assertThat(logs.toFile().listFiles())
                .hasSize(2)
                .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file.toPath()))
                        .doesNotContain(PosixFilePermission.OTHERS_READ));
    }

    @Test
    void aLongConsoleLogIsCutUnderItsWriterAndKeepsItsEnd(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        Path quiet =
                Files.writeString(Files.createDirectories(home.consoleLogs()).resolve("agent"), "short");
        Path loud = home.consoleLogs().resolve("postgres");
        try (OutputStream daemon = Files.newOutputStream(loud, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            daemon.write(new byte[(int) ConsoleLogs.MAX_BYTES]);
            daemon.write('a');
            ConsoleLogs.rotate(home);
            daemon.write('b');
        }
        ConsoleLogs.rotate(home);

        assertThat(loud).hasContent("b");
        assertThat(quiet).hasContent("short");
        assertThat(Files.readAllBytes(Path.of(loud + ".old")))
                .hasSize((int) ConsoleLogs.MAX_BYTES)
                .endsWith('a');
        assertThat(home.consoleLogs().toFile().list()).hasSize(3);
    }
}
