package org.partita.server.machine.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.fixture.Build;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;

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
        assertThat(jobs).map(id -> server.job(id).holds().letters()).containsExactly("", "o", "uo");
    }
}
