package org.partita.server.node.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Holds;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.JobControl;

class RestoreRecoveryTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void aRunThatItsMomHasForgottenCountsUntilTheBackupAndIsNotRunAgain() {
        server.addNodes("a");
        long going = server.submitAndStart("", "", "a");
        long rerunnable = server.submitAndStart("", "", "a");
        long once = server.submitAndStart("", "Rerunable=n", "a");
        server.advance(100);
        long takenAt = server.now();
        server.advance(86_400);

        server.run(RestoreRecovery.markRunsUnconfirmed(takenAt));
        assertThat(server.view().node("a").orElseThrow().up()).isFalse();
        server.run(new RegisterMom(new FromMom.Hello(
                "a", ModelFixtures.hardware("a"), List.of(server.job(going).runId()), List.of())));

        assertThat(List.of(server.state(going), server.state(rerunnable), server.state(once)))
                .containsExactly('R', 'H', 'F');
        assertThat(server.job(going).holds().isEmpty()).isTrue();
        assertThat(server.outcome(once).finishedAt()).isEqualTo(takenAt);
    }

    @Test
    void aJobWhoseNodeNeverComesBackIsHeldToo() {
        server.addNodes("a");
        long job = server.submitAndStart("", "", "a");
        server.run(RestoreRecovery.markRunsUnconfirmed(server.now()));
        server.advance(1000);

        server.run(new FailRunsOnDownNodes(0));

        assertThat(server.state(job)).isEqualTo('H');
    }

    @Test
    void onlyJobsThatWaitAreHeldAndOnlyOnce() {
        server.addNodes("a");
        List<Long> jobs = List.of(
                server.submitAndStart("", "", "a"),
                server.submit(""),
                server.submit(StateMachineFixture.ALICE, "", "Hold_Types=u"));

        assertThat(server.run(RestoreRecovery.holdJobs(jobs, 0))).isEqualTo(2);
        assertThat(server.run(RestoreRecovery.holdJobs(jobs, 0))).isZero();
        assertThat(jobs).map(id -> server.job(id).holds().text()).containsExactly("n", "o", "uo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"o", "r"})
    void releasingAllLeavesTheHoldsThatOperatorsHaveSet(String letter) {
        server.addNodes("a");
        long running = server.submitAndStart("", "", "a");
        long before = server.submit("");
        long after = server.submit("");
        long plain = server.submit("");
        List<Long> jobs = List.of(running, before, after, plain);
        server.control(ROOT, new JobControl.Hold(Holds.OPERATOR), running);
        server.control(ROOT, new JobControl.Hold(Holds.OPERATOR), before);
        server.run(RestoreRecovery.holdJobs(jobs, 0));
        server.control(ROOT, new JobControl.Hold(Holds.OPERATOR), after);

        JobControl.Release release = new JobControl.Release(Holds.parseForRelease(letter));
        assertThat(server.control(ALICE, release, plain)).containsExactly(ErrorCode.UNAUTHORIZED);
        // This is what happens to a child whose parent is released too.
        server.control(ROOT, release.forSubjobsAndChildren().orElseThrow(), before);
        jobs.forEach(job -> server.control(ROOT, release, job));
        assertThat(jobs).map(id -> server.job(id).holds().letters()).containsExactly("o", "o", "o", "");
        server.control(ROOT, new JobControl.Release(Holds.OPERATOR), before);
        assertThat(server.state(before)).isEqualTo('Q');
    }
}
