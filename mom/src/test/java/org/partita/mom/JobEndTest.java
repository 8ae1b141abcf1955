package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.ToMom;

/** How a job ends, and what is left afterwards. */
class JobEndTest {
    private static final String DEAF = "trap 'echo TERM' TERM; echo $$ >\"$WORK/pid\"; while :; do sleep 1; done";

    @RegisterExtension
    static final TestNode node = new TestNode();

    @ParameterizedTest
    @CsvSource({"'', 0", "exit 3, 3", "kill -SEGV $$, 139", "kill -9 $$, 137"})
    void exitStatusIsTheScripts(String script, int status) throws IOException {
        assertEnd(node.run(node.job().script(script)), Cause.EXITED, status);
    }

    @Test
    void whatCannotBeExecutedIsNamedInStderr() throws IOException {
        for (Launches job : List.of(
                node.job().command("/no/such/sh"),
                node.job().shell("/no/such/sh").script("true"),
                node.job().script("#!/no/such/sh\n"))) {
            assertEnd(node.run(job), Cause.EXITED, 254);
            assertThat(node.read(job, "err"))
                    .isEqualTo("pbs_mom, exec of /no/such/sh failed with error: No such file or directory\n");
        }
    }

    @Test
    void walltimeEndsAJob() throws IOException {
        Launches job = node.job().asking("walltime=1").command("sleep", "600");
        Ended end = node.run(job);
        assertEnd(end, Cause.EXCEEDED, -29);
        assertThat(end.usage().wallSeconds()).isPositive();
        assertThat(node.read(job, "err")).matches("=>> PBS: job killed: walltime \\d+ exceeded limit 1\n");
    }

    @Test
    void aSisterRunsNothingAndLeavesTheWalltimeToTheFirstNode() throws IOException {
        Launches job = node.start(node.job()
                .asking("select=2:ncpus=1,walltime=0", "first", "second")
                .sister(1)
                .command("false"));
        node.server.sample(job.run());
        node.server.send(new ToMom.Stop(job.run()));
        assertEnd(node.server.ended(job.run()), Cause.STOPPED, 271);
    }

    @Test
    void stopSendsOneTermAndThenKills() throws IOException {
        Launches job = node.start(node.job().killDelay(1).script(DEAF));
        long pid = Long.parseLong(node.awaitLine(job, "pid"));
        assertThat(node.server.sample(job.run()).sessionId()).isEqualTo(pid);
        node.server.send(new ToMom.Stop(job.run()));
        node.server.send(new ToMom.Stop(job.run()));
        assertEnd(node.server.ended(job.run()), Cause.STOPPED, 271);
        assertThat(node.read(job, "out")).isEqualTo("TERM\n");
        assertThat(TestNode.isAlive(pid)).isFalse();
    }

    @Test
    void aStopRightAfterTheStartNeedsNoKillDelay() throws IOException {
        Launches job = node.start(node.job().command("sleep", "600"));
        node.server.send(new ToMom.Stop(job.run()));
        assertEnd(node.server.ended(job.run()), Cause.STOPPED, 271);
    }

    @Test
    void sigtermToTheShepherdInterruptsWithoutTheKillDelay() throws IOException {
        Launches job = node.start(node.job().script(DEAF));
        node.awaitLine(job, "pid");
        node.shepherd(job).destroy();
        assertEnd(node.server.ended(job.run()), Cause.INTERRUPTED, -4);
        assertThat(node.read(job, "out")).isEqualTo("TERM\n");
    }

    @Test
    void forgetKillsAStaleAttemptAndSparesTheNewOne() throws IOException {
        Launches job = node.start(node.job().script(DEAF));
        long stale = Long.parseLong(node.awaitLine(job, "pid"));
        Path directory = node.directory(job);
        RunId first = job.run();
        node.start(job.attempt(2)
                .script("echo >\"$WORK/up\"; until [ -e \"$WORK/go\" ]; do sleep 0.02; done; ls -d \"$TMPDIR\""));
        node.awaitLine(job, "up");
        node.server.send(new ToMom.Forget(first));
        TestNode.until(() -> Files.notExists(directory));
        assertThat(TestNode.isAlive(stale)).isFalse();
        Files.createFile(node.file(job, "go"));
        assertEnd(node.server.ended(job.run()), Cause.EXITED, 0);
        assertThat(node.server.heard(Ended.class)).extracting(Ended::run).doesNotContain(first);
    }

    @Test
    void nothingOfAJobSurvivesIt() throws IOException {
        Launches job = node.job().script("""
                exec 9>"$WORK/lock"; flock 9
                (setsid env -i sleep 600 &)
                setsid sh -c 'while :; do (sleep 600 &); sleep 0.01; done' &
                hop() { if [ $1 -gt 0 ]; then hop $(($1 - 1)) & else exec sleep 600; fi; }; hop 400
                mkdir -p "$TMPDIR/a/b"; chmod 0 "$TMPDIR/a"; echo "$TMPDIR"
                """);
        assertEnd(node.run(job), Cause.EXITED, 0);
        // Every descendant inherited the lock, so it is free only if they are all gone.
        Launches probe =
                node.job().command("flock", "-n", node.file(job, "lock").toString(), "true");
        assertEnd(node.run(probe), Cause.EXITED, 0);
        assertThat(Path.of(node.read(job, "out").strip()))
                .hasParentRaw(Path.of("/var/tmp"))
                .doesNotExist();
    }

    @Test
    void usageCoversOrphansAndAddsUpProcesses() throws IOException {
        Launches job = node.start(node.job().script("""
                hold() { dd if=/dev/zero bs=32M count=1 | { head -c 1; sleep 600; }; }
                (hold &); (hold &)
                (sh -c 'ulimit -t 1; while :; do :; done'; echo >"$WORK/burnt") &
                sleep 600
                """));
        node.awaitLine(job, "burnt");
        node.shepherd(job).destroy();
        Usage usage = node.server.ended(job.run()).usage();
        // ulimit counts whole ticks, so on a busy machine it ends the loop before it has really had its second.
        assertThat(usage.cpuMillis()).isBetween(600L, 3000L);
        assertThat(usage.memBytes()).isBetween(64L << 20, 128L << 20);
    }

    private static void assertEnd(Ended end, Cause cause, int status) {
        assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(cause, status);
    }
}
