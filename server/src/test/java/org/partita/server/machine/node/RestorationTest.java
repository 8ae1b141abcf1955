package org.partita.server.machine.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.ROOT;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.fixture.Build;
import org.partita.core.job.Holds;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.machine.job.JobControl;

class RestorationTest {
    private final TestServer server = new TestServer();

    @Test
    void aRunThatItsMomHasForgottenCountsUntilTheBackupAndIsNotRunAgain() {
        server.nodes("a");
        long going = server.running("", "", "a");
        long rerunnable = server.running("", "", "a");
        long once = server.running("", "Rerunable=n", "a");
        server.advance(100);
        long takenAt = server.now();
        server.advance(86_400);

        server.run(Restoration.doubtRuns(takenAt));
        assertThat(server.view().node("a").orElseThrow().up()).isFalse();
        server.run(new MomArrived(new FromMom.Hello(
                "a", Build.hardware("a"), List.of(server.job(going).runId()), List.of())));

        assertThat(List.of(server.state(going), server.state(rerunnable), server.state(once)))
                .containsExactly('R', 'H', 'F');
        assertThat(server.job(going).holds().isEmpty()).isTrue();
        assertThat(server.outcome(once).finishedAt()).isEqualTo(takenAt);
    }

    @Test
    void aJobWhoseNodeNeverComesBackIsHeldToo() {
        server.nodes("a");
        long job = server.running("", "", "a");
        server.run(Restoration.doubtRuns(server.now()));
        server.advance(1000);

        server.run(new FailDownNodes(0));

        assertThat(server.state(job)).isEqualTo('H');
    }

    @Test
    void onlyJobsThatWaitAreHeldAndOnlyOnce() {
        server.nodes("a");
        List<Long> jobs = List.of(
                server.running("", "", "a"), server.submit(""), server.submit(TestServer.ALICE, "", "Hold_Types=u"));

        assertThat(server.run(Restoration.hold(jobs, 0))).isEqualTo(2);
        assertThat(server.run(Restoration.hold(jobs, 0))).isZero();
        assertThat(jobs).map(id -> server.job(id).holds().text()).containsExactly("n", "o", "uo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"o", "r"})
    void releasingAllLeavesTheHoldsThatOperatorsHaveSet(String letter) {
        server.nodes("a");
        long running = server.running("", "", "a");
        long before = server.submit("");
        long after = server.submit("");
        long plain = server.submit("");
        List<Long> jobs = List.of(running, before, after, plain);
        server.control(ROOT, new JobControl.Hold(Holds.OPERATOR), running);
        server.control(ROOT, new JobControl.Hold(Holds.OPERATOR), before);
        server.run(Restoration.hold(jobs, 0));
        server.control(ROOT, new JobControl.Hold(Holds.OPERATOR), after);

        JobControl.Release release = new JobControl.Release(Holds.parseForRelease(letter));
        assertThat(server.control(ALICE, release, plain)).containsExactly(ErrorCode.UNAUTHORIZED);
        // As for a child whose parent is released too.
        server.control(ROOT, release.forMembers().orElseThrow(), before);
        jobs.forEach(job -> server.control(ROOT, release, job));
        assertThat(jobs).map(id -> server.job(id).holds().letters()).containsExactly("o", "o", "o", "");
        server.control(ROOT, new JobControl.Release(Holds.OPERATOR), before);
        assertThat(server.state(before)).isEqualTo('Q');
    }
}
