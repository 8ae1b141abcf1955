package org.partita.core.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.error.FatalException;

class DaemonLockTest {
    /** A daemon that holds a lock until its input ends. */
    static final class Holder {
        public static void main(String[] args) throws IOException {
            DaemonLock lock = DaemonLock.acquire(Path.of(args[0])).orElseThrow();
            System.out.println("held");
            System.in.readAllBytes();
            lock.close();
        }
    }

    @Test
    void aLockIsHeldForAsLongAsItsProcessLives(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("new/daemon.lock");
        assertThat(DaemonLock.holderPid(file)).isEmpty();
        Process holder = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        file.toString())
                .start();
        try (BufferedReader output = holder.inputReader(UTF_8)) {
            assertThat(output.readLine()).isEqualTo("held");
            assertThat(DaemonLock.acquire(file)).isEmpty();
            assertThat(DaemonLock.holderPid(file)).hasValue(holder.pid());
        } finally {
            holder.destroyForcibly().waitFor();
        }

        assertThat(file).hasContent(Long.toString(holder.pid()));
        assertThat(DaemonLock.holderPid(file))
                .as("the pid that was left behind")
                .isEmpty();
        DaemonLock.acquire(file).orElseThrow().close();
        assertThat(file).hasContent(Long.toString(ProcessHandle.current().pid()));
        assertThat(DaemonLock.isHeld(file)).isFalse();
    }

    @Test
    void aLockThatCannotBeWrittenIsNamed(@TempDir Path directory) throws IOException {
        Path file = Files.createFile(directory.resolve("plain")).resolve("daemon.lock");

        assertThatThrownBy(() -> DaemonLock.acquire(file))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("cannot write " + file);
    }
}
