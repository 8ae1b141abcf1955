package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.partita.core.fixture.Suspended;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;

/** A suspended job's processes and its clock stand still until it is resumed or ended. */
class SuspensionTest {
    private static final String FAMILY = """
            trap 'echo term >"$WORK/trapped"; exit' TERM
            (setsid sleep 600 & echo $! >"$WORK/orphan")
            sleep 600 &
            echo $$ $! $(cat "$WORK/orphan") >"$WORK/pids"
            until [ -e "$WORK/go" ]; do sleep 0.02 & wait $!; done; exit 7
            """;

    @RegisterExtension
    static final TestNode node = new TestNode();

    @Test
    void everyProcessStopsAndGoesOnAcrossARestartOfTheMom() throws IOException {
        Launches job = suspended(node.job());
        node.killMom();
        assertThat(node.startMom().running()).contains(job.run());
        assertThat(pids(job)).allMatch(Suspended::is);

        pause(job, true);
        pause(job, false);
        pause(job, false);
        TestNode.until(() -> pids(job).stream().noneMatch(Suspended::is));
        Files.createFile(node.file(job, "go"));
        assertThat(node.server.ended(job.run()).exitStatus()).isEqualTo(7);
    }

    @Test
    void timeSpentSuspendedIsNeitherCountedNorHeldAgainstTheWalltime() throws IOException {
        Launches finishes = suspended(node.job().asking("walltime=3"));
        Launches overruns = suspended(node.job().asking("walltime=3"));
        assertThat(node.run(node.job().asking("walltime=4").script("sleep 600")).cause())
                .isEqualTo(Cause.EXCEEDED);

        Files.createFile(node.file(finishes, "go"));
        pause(finishes, false);
        pause(overruns, false);
        Ended end = node.server.ended(finishes.run());
        assertThat(end.exitStatus()).isEqualTo(7);
        assertThat(end.usage().wallSeconds()).isLessThan(3);
        assertThat(node.server.ended(overruns.run()).cause()).isEqualTo(Cause.EXCEEDED);
    }

    @Test
    void aSuspendedJobThatIsDeletedGetsItsSigterm() throws IOException {
        Launches job = suspended(node.job());
        node.server.send(new ToMom.Stop(job.run()));
        assertThat(node.server.ended(job.run()).cause()).isEqualTo(Cause.STOPPED);
        assertThat(node.read(job, "trapped")).isEqualTo("term\n");
        assertThat(pids(job)).noneMatch(TestNode::isAlive);
    }

    @Test
    void aJobSuspendedAsItStartsRunsOnceItIsResumed() throws IOException {
        Launches job = node.start(node.job().script(FAMILY));
        pause(job, true);
        TestNode.until(() -> Files.exists(node.directory(job).resolve("status"))
                && node.shepherd(job).children().anyMatch(child -> Suspended.is(child.pid())));
        Files.createFile(node.file(job, "go"));
        pause(job, false);
        assertThat(node.server.ended(job.run()).exitStatus()).isEqualTo(7);
    }

    private static Launches suspended(Launches job) throws IOException {
        List<Long> pids = pids(node.start(job.script(FAMILY)));
        assertThat(pids).hasSize(3);
        pause(job, true);
        TestNode.until(() -> pids.stream().allMatch(Suspended::is));
        return job;
    }

    private static void pause(Launches job, boolean paused) {
        node.server.send(new ToMom.Pause(job.run(), paused ? Pace.FROZEN : Pace.RUNNING));
    }

    private static List<Long> pids(Launches job) throws IOException {
        return Stream.of(node.awaitLine(job, "pids").split(" "))
                .map(Long::valueOf)
                .toList();
    }
}
