package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.partita.core.fixture.ProcessStateProbe;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;

/** A suspended job's processes and its walltime clock are stopped until it is resumed or ended. */
class JobSuspensionTest {
    private static final String FAMILY = """
            trap 'echo term >"$WORK/trapped"; exit' TERM
            (setsid sleep 600 & echo $! >"$WORK/orphan")
            sleep 600 &
            echo $$ $! $(cat "$WORK/orphan") >"$WORK/pids"
            until [ -e "$WORK/go" ]; do sleep 0.02 & wait $!; done; exit 7
            """;

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @Test
    void everyProcessStopsAndGoesOnAcrossARestartOfTheMom() throws IOException {
        LaunchBuilder job = suspended(node.job());
        node.killMom();
        assertThat(node.startMom().running()).contains(job.run());
        assertThat(pids(job)).allMatch(ProcessStateProbe::isSuspended);

        pause(job, true);
        pause(job, false);
        pause(job, false);
        RealMomFixture.awaitCondition(() -> pids(job).stream().noneMatch(ProcessStateProbe::isSuspended));
        Files.createFile(node.file(job, "go"));
        assertThat(node.server.awaitEnd(job.run()).exitStatus()).isEqualTo(7);
    }

    @Test
    void timeSpentSuspendedIsNeitherCountedNorHeldAgainstTheWalltime() throws IOException {
        LaunchBuilder finishes = suspended(node.job().requesting("walltime=3"));
        LaunchBuilder overruns = suspended(node.job().requesting("walltime=3"));
        assertThat(node.run(node.job().requesting("walltime=4").script("sleep 600"))
                        .cause())
                .isEqualTo(EndCause.EXCEEDED);

        Files.createFile(node.file(finishes, "go"));
        pause(finishes, false);
        pause(overruns, false);
        Ended end = node.server.awaitEnd(finishes.run());
        assertThat(end.exitStatus()).isEqualTo(7);
        assertThat(end.usage().wallSeconds()).isLessThan(3);
        assertThat(node.server.awaitEnd(overruns.run()).cause()).isEqualTo(EndCause.EXCEEDED);
    }

    @Test
    void aSuspendedJobThatIsDeletedGetsItsSigterm() throws IOException {
        LaunchBuilder job = suspended(node.job());
        node.server.send(new ToMom.Stop(job.run()));
        assertThat(node.server.awaitEnd(job.run()).cause()).isEqualTo(EndCause.STOPPED);
        assertThat(node.read(job, "trapped")).isEqualTo("term\n");
        assertThat(pids(job)).noneMatch(RealMomFixture::isAlive);
    }

    @Test
    void aJobSuspendedAsItStartsRunsOnceItIsResumed() throws IOException {
        LaunchBuilder job = node.start(node.job().script(FAMILY));
        pause(job, true);
        RealMomFixture.awaitCondition(() -> Files.exists(node.runDirectory(job).resolve("status"))
                && node.shepherd(job).children().anyMatch(child -> ProcessStateProbe.isSuspended(child.pid())));
        Files.createFile(node.file(job, "go"));
        pause(job, false);
        assertThat(node.server.awaitEnd(job.run()).exitStatus()).isEqualTo(7);
    }

    private static LaunchBuilder suspended(LaunchBuilder job) throws IOException {
        List<Long> pids = pids(node.start(job.script(FAMILY)));
        assertThat(pids).hasSize(3);
        pause(job, true);
        RealMomFixture.awaitCondition(() -> pids.stream().allMatch(ProcessStateProbe::isSuspended));
        return job;
    }

    private static void pause(LaunchBuilder job, boolean paused) {
        node.server.send(new ToMom.SetRunMode(job.run(), paused ? RunMode.FROZEN : RunMode.RUNNING));
    }

    private static List<Long> pids(LaunchBuilder job) throws IOException {
        return Stream.of(node.awaitLine(job, "pids").split(" "))
                .map(Long::valueOf)
                .toList();
    }
}
