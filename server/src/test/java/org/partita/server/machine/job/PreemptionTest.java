package org.partita.server.machine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.refusal;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.policy.Eviction;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.machine.node.FailDownNodes;
import org.partita.server.machine.node.MomsLeft;

class PreemptionTest {
    private final TestServer server = new TestServer();
    private long victim;
    private long urgent;

    @BeforeEach
    void aFullNode() {
        server.nodes("a");
        victim = server.running("ncpus=4,mem=6gb", "", "a");
        urgent = server.submit("ncpus=4");
    }

    @Test
    void aSuspensionMakesRoomAtOnceAndEndsWhenTheRoomIsBack() {
        assertThat(server.preempt(urgent, "a", Eviction.SUSPEND, victim)).isEmpty();
        server.writer.open();
        assertThat(List.of(server.state(victim), server.state(urgent))).containsExactly('S', 'R');
        assertThat(server.propose(victim)).isPresent();
        server.end(urgent, FromMom.Cause.EXITED, 0);
        assertThat(server.propose(victim)).isEmpty();
        assertThat(server.state(victim)).isEqualTo('R');
        assertThat(server.job(victim).runCount()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"REQUEUE, Q", "DELETE, F"})
    void theRoomOfAVictimThatEndsIsFreeOnlyOnceItHas(Eviction how, char fate) {
        assertThat(server.preempt(urgent, "a", how, victim)).isEmpty();
        assertThat(List.of(server.state(victim), server.state(urgent))).containsExactly('E', 'Q');
        server.end(victim, FromMom.Cause.STOPPED, 271);
        assertThat(server.state(victim)).isEqualTo(fate);
        assertThat(server.propose(urgent, "a")).isEmpty();
    }

    @Test
    void nobodyIsPreemptedIfThatIsNotEnough() {
        server.qmgr("set server default restrict_res_to_release_on_suspend=ncpus");
        assertThat(server.preempt(server.submit("mem=6gb"), "a", Eviction.SUSPEND, victim))
                .isPresent();
        assertThat(server.preempt(server.submit("ncpus=5"), "a", Eviction.DELETE, victim))
                .isPresent();
        assertThat(server.state(victim)).isEqualTo('R');
    }

    @Test
    void aVictimMustBeRunningForThisSchedulerAndSuitTheMethod() {
        server.nodes("b");
        long once = server.running("ncpus=4", "Rerunable=false", "b");
        Optional<Reason> wrong = Optional.of(Obstacle.WRONG_VICTIM.reason());
        assertThat(server.preempt(urgent, "b", Eviction.REQUEUE, once)).isEqualTo(wrong);
        assertThat(server.preempt(urgent, "a", Eviction.SUSPEND, victim, victim))
                .isEqualTo(wrong);
        assertThat(server.preempt(urgent, "a", Eviction.SUSPEND, victim, server.submit("")))
                .isEqualTo(wrong);
        server.queue("other");
        long elsewhere = server.submit(ALICE, "ncpus=4", "queue=other");
        server.qmgr("set queue workq partition=p");
        assertThat(server.preempt(elsewhere, "a", Eviction.DELETE, victim)).isEqualTo(wrong);
    }

    @Test
    void aSuspendedJobLeavesItsRunLimitAndNeedsItToResume() {
        server.qmgr("set server default max_run=[u:alice=1]");
        server.nodes("b");
        assertThat(server.preempt(urgent, "b", Eviction.SUSPEND, victim)).isEmpty();
        assertThat(server.propose(victim)).containsInstanceOf(Reason.OverLimit.class);
    }

    @ParameterizedTest
    @CsvSource({"delete node a, OBJECT_BUSY", "set node a partition=p, NODE_BUSY", "delete queue workq, OBJECT_BUSY"})
    void aSuspendedJobKeepsItsNodeAndQueueInPlace(String line, ErrorCode code) {
        server.preempt(urgent, "a", Eviction.SUSPEND, victim);
        server.end(urgent, FromMom.Cause.EXITED, 0);
        assertThat(refusal(() -> server.qmgr(line)).code()).isEqualTo(code);
    }

    @Test
    void aSuspendedJobIsRequeuedWithItsFailedNode() {
        server.preempt(urgent, "a", Eviction.SUSPEND, victim);
        server.run(new MomsLeft(List.of("a")));
        server.advance(1000);
        server.run(new FailDownNodes(0));
        assertThat(server.state(victim)).isEqualTo('Q');
    }
}
