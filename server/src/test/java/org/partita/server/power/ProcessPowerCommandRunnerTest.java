package org.partita.server.power;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.link.VertxFactory;

class ProcessPowerCommandRunnerTest {
    private final Vertx vertx = VertxFactory.create();
    private final PowerCommandRunner powerCommandRunner = new ProcessPowerCommandRunner(vertx.getOrCreateContext());

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void aFailureGivesItsCause(@TempDir Path directory) throws IOException {
        Path program = Files.writeString(directory.resolve("on"), "#!/bin/sh\necho \"no route to $1\" >&2\nexit 3\n");
        List<String> command = List.of(program.toString(), "n[1] *");

        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThat(powerCommandRunner.run(command, 30).await()).contains("ended with status 3: no route to n[1] *");

        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(powerCommandRunner.run(command, 30).await().orElseThrow())
                .startsWith("was not run: others can write");

        Files.delete(program);
        assertThat(powerCommandRunner.run(command, 30).await().orElseThrow()).endsWith("does not exist");
    }
}
