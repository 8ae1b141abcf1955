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
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.ToMom;

/** How a job ends, and what is left afterwards. */
class JobEndTest {
    private static final String DEAF = "trap 'echo TERM' TERM; echo $$ >\"$WORK/pid\"; while :; do sleep 1; done";

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @ParameterizedTest
    @CsvSource({"'', 0", "exit 3, 3", "kill -SEGV $$, 139", "kill -9 $$, 137"})
    void exitStatusIsTheScripts(String script, int status) throws IOException {
        assertEnd(node.run(node.job().script(script)), EndCause.EXITED, status);
    }

    @Test
    void whatCannotBeExecutedIsNamedInStderr() throws IOException {
        for (LaunchBuilder job : List.of(
                node.job().command("/no/such/sh"),
                node.job().shell("/no/such/sh").script("true"),
                node.job().script("#!/no/such/sh\n"))) {
            assertEnd(node.run(job), EndCause.EXITED, 254);
            assertThat(node.read(job, "err"))
                    .isEqualTo("pbs_mom, exec of /no/such/sh failed with error: No such file or directory\n");
        }
    }

    @Test
    void walltimeEndsAJob() throws IOException {
        LaunchBuilder job = node.job().requesting("walltime=1").command("sleep", "600");
        Ended end = node.run(job);
        assertEnd(end, EndCause.EXCEEDED, -29);
        assertThat(end.usage().wallSeconds()).isPositive();
        assertThat(node.read(job, "err")).matches("=>> PBS: job killed: walltime \\d+ exceeded limit 1\n");
    }

    @Test
    void aSisterRunsNothingAndLeavesTheWalltimeToTheFirstNode() throws IOException {
        LaunchBuilder job = node.start(node.job()
                .requesting("select=2:ncpus=1,walltime=0", "first", "second")
                .sister(1)
                .command("false"));
        node.server.awaitSample(job.run());
        node.server.send(new ToMom.Stop(job.run()));
        assertEnd(node.server.awaitEnd(job.run()), EndCause.STOPPED, 271);
    }

    @Test
    void stopSendsOneTermAndThenKills() throws IOException {
        LaunchBuilder job = node.start(node.job().killDelay(1).script(DEAF));
        long pid = Long.parseLong(node.awaitLine(job, "pid"));
        assertThat(node.server.awaitSample(job.run()).sessionId()).isEqualTo(pid);
        node.server.send(new ToMom.Stop(job.run()));
        node.server.send(new ToMom.Stop(job.run()));
        assertEnd(node.server.awaitEnd(job.run()), EndCause.STOPPED, 271);
        assertThat(node.read(job, "out")).isEqualTo("TERM\n");
        assertThat(RealMomFixture.isAlive(pid)).isFalse();
    }

    @Test
    void aStopRightAfterTheStartNeedsNoKillDelay() throws IOException {
        LaunchBuilder job = node.start(node.job().command("sleep", "600"));
        node.server.send(new ToMom.Stop(job.run()));
        assertEnd(node.server.awaitEnd(job.run()), EndCause.STOPPED, 271);
    }

    @Test
    void sigtermToTheShepherdInterruptsWithoutTheKillDelay() throws IOException {
        LaunchBuilder job = node.start(node.job().script(DEAF));
        node.awaitLine(job, "pid");
        node.shepherd(job).destroy();
        assertEnd(node.server.awaitEnd(job.run()), EndCause.INTERRUPTED, -4);
        assertThat(node.read(job, "out")).isEqualTo("TERM\n");
    }

    @Test
    void forgetKillsAStaleAttemptAndSparesTheNewOne() throws IOException {
        LaunchBuilder job = node.start(node.job().script(DEAF));
        long stale = Long.parseLong(node.awaitLine(job, "pid"));
        Path directory = node.runDirectory(job);
        RunId first = job.run();
        node.start(job.attempt(2)
                .script("echo >\"$WORK/up\"; until [ -e \"$WORK/go\" ]; do sleep 0.02; done; ls -d \"$TMPDIR\""));
        node.awaitLine(job, "up");
        node.server.send(new ToMom.Forget(first));
        RealMomFixture.awaitCondition(() -> Files.notExists(directory));
        assertThat(RealMomFixture.isAlive(stale)).isFalse();
        Files.createFile(node.file(job, "go"));
        assertEnd(node.server.awaitEnd(job.run()), EndCause.EXITED, 0);
        assertThat(node.server.received(Ended.class)).extracting(Ended::run).doesNotContain(first);
    }

    @Test
    void nothingOfAJobSurvivesIt() throws IOException {
        LaunchBuilder job = node.job().script("""
                exec 9>"$WORK/lock"; flock 9
                (setsid env -i sleep 600 &)
                setsid sh -c 'while :; do (sleep 600 &); sleep 0.01; done' &
                hop() { if [ $1 -gt 0 ]; then hop $(($1 - 1)) & else exec sleep 600; fi; }; hop 400
                mkdir -p "$TMPDIR/a/b"; chmod 0 "$TMPDIR/a"; echo "$TMPDIR"
                """);
        assertEnd(node.run(job), EndCause.EXITED, 0);
        // Every descendant inherited the lock, so it is free only if they are all gone.
        LaunchBuilder probe =
                node.job().command("flock", "-n", node.file(job, "lock").toString(), "true");
        assertEnd(node.run(probe), EndCause.EXITED, 0);
        assertThat(Path.of(node.read(job, "out").strip()))
                .hasParentRaw(Path.of("/var/tmp"))
                .doesNotExist();
    }

    @Test
    void usageCoversOrphansAndAddsUpProcesses() throws IOException {
        LaunchBuilder job = node.start(node.job().script("""
                hold() { dd if=/dev/zero bs=32M count=1 | { head -c 1; sleep 600; }; }
                (hold &); (hold &)
                (sh -c 'ulimit -t 1; while :; do :; done'; echo >"$WORK/burnt") &
                sleep 600
                """));
        node.awaitLine(job, "burnt");
        node.shepherd(job).destroy();
        ResourceUsage usage = node.server.awaitEnd(job.run()).usage();
        // ulimit counts whole ticks, so on a busy machine it may end the loop before a full second of CPU time.
        assertThat(usage.cpuMillis()).isBetween(600L, 3000L);
        assertThat(usage.memBytes()).isBetween(64L << 20, 128L << 20);
    }

    private static void assertEnd(Ended end, EndCause cause, int status) {
        assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(cause, status);
    }
}
