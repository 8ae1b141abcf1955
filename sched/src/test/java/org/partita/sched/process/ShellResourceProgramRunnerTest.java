package org.partita.sched.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.policy.DynamicResource;
import org.partita.sched.dynamic.ResourceProgramRunner;

class ShellResourceProgramRunnerTest {
    private Path directory;

    @BeforeEach
    void choose(@TempDir Path temporary) {
        directory = temporary;
    }

    @Test
    void itGivesTheFirstLineOrWhyThereIsNone() throws IOException {
        assertThat(run(script("echo; echo \" $1\"; echo more") + " 7", 0))
                .isEqualTo(new ResourceProgramRunner.Printed("7"));
        assertThat(run(script("echo 7; echo no licence server >&2; exit 3").toString(), 30))
                .isEqualTo(new ResourceProgramRunner.Failed("its program ended with status 3: no licence server"));
        assertThat(run(directory + "/none", 30))
                .isEqualTo(new ResourceProgramRunner.Failed(
                        "its program was not run: " + directory + "/none does not exist"));
    }

    @Test
    void theAlarmKillsEveryProcess() throws IOException {
        Path pid = directory.resolve("pid");
        assertThat(run(
                        script("trap '' TERM; sleep 600 & echo $! >" + pid + "; wait")
                                .toString(),
                        1))
                .isEqualTo(new ResourceProgramRunner.Failed("its program took more than 1 s"));
        long child = Long.parseLong(Files.readString(pid).strip());
        await().until(() ->
                ProcessHandle.of(child).flatMap(left -> left.info().command()).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"bin/count, rwxrwxr-x", "bin/count, rwxr-xrwx", "bin, rwxrwxrwx"})
    void whatOthersCanWriteIsNotRunEvenThroughALink(String weak, String permissions) throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), script("touch " + directory + "/ran"));
        Files.setPosixFilePermissions(directory.resolve(weak), PosixFilePermissions.fromString(permissions));
        assertThat(run(link.toString(), 30))
                .isEqualTo(new ResourceProgramRunner.Failed(
                        "its program was not run: others can write " + directory.resolve(weak) + "; use chmod go-w"));
        assertThat(directory.resolve("ran")).doesNotExist();
    }

    private Path script(String body) throws IOException {
        Set<PosixFilePermission> own = PosixFilePermissions.fromString("rwx------");
        Path bin = Files.setPosixFilePermissions(Files.createDirectories(directory.resolve("bin")), own);
        return Files.setPosixFilePermissions(Files.writeString(bin.resolve("count"), "#!/bin/sh\n" + body + "\n"), own);
    }

    private static ResourceProgramRunner.Result run(String command, long alarm) {
        CompletableFuture<ResourceProgramRunner.Result> result = new CompletableFuture<>();
        new ShellResourceProgramRunner(Runnable::run)
                .start(new DynamicResource("lic", command), alarm, result::complete);
        return result.orTimeout(1, TimeUnit.MINUTES).join();
    }
}
