package org.partita.mom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a job's process gets from the site's files, and does not inherit from its mom. */
class JobProcessTest {
    @RegisterExtension
    static final TestNode node = new TestNode();

    @AfterEach
    void removeSiteFiles() throws IOException {
        Files.deleteIfExists(config());
    }

    @Test
    void theStackAndLockedMemoryAreLiftedAsFarAsTheMomMay() throws Exception {
        String lift =
                "for l in s l; do ulimit -$l unlimited 2>/dev/null || ulimit -$l $(ulimit -H$l); ulimit -$l; done";
        byte[] highest =
                new ProcessBuilder("sh", "-c", lift).start().getInputStream().readAllBytes();
        node.killMom();
        node.wrapper = List.of("sh", "-c", "ulimit -Ss 4096; ulimit -Sl 0; exec \"$@\"", "sh");
        node.startMom();
        assertThat(output(node.job().script("ulimit -s; ulimit -l"))).isEqualTo(new String(highest, UTF_8));
    }

    @Test
    void theSiteSetsLimitsAndItsLastLineWins() throws IOException {
        Files.writeString(
                config(), "$rlimit stack 1mb\n$rlimit nofile 200 300\n$rlimit Stack 6mb\n$rlimit memlock 0\n");
        assertThat(output(node.job().script("ulimit -Ss; ulimit -Hs; ulimit -Sn; ulimit -Hn; ulimit -l")))
                .isEqualTo("6144\n6144\n200\n300\n0\n");
    }

    @Test
    void aJobDoesNotInheritProtectionFromTheOomKiller() throws Exception {
        Path launcher =
                Path.of("/proc/" + node.mom.children().findFirst().orElseThrow().pid(), "oom_score_adj");
        assumeTrue(
                new ProcessBuilder("sh", "-c", "echo -900 >" + launcher).start().waitFor() == 0);
        assertThat(output(node.job().script("cat /proc/self/oom_score_adj /proc/$PPID/oom_score_adj")))
                .isEqualTo("0\n-900\n");
    }

    private static Path config() {
        return node.conf.home().moms().resolve("config");
    }

    private static String output(Launches job) throws IOException {
        node.run(job);
        return node.read(job, "out");
    }
}
