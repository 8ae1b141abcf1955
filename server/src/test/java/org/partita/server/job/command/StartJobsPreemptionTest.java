package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.node.command.MarkNodesDown;

class StartJobsPreemptionTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private long victim;
    private long urgent;

    @BeforeEach
    void aFullNode() {
        server.addNodes("a");
        victim = server.submitAndStart("ncpus=4,mem=6gb", "", "a");
        urgent = server.submit("ncpus=4");
    }

    @Test
    void aSuspensionMakesRoomAtOnceAndEndsWhenTheRoomIsBack() {
        assertThat(server.preempt(urgent, "a", PreemptMethod.SUSPEND, victim)).isEmpty();
        server.writer.open();
        assertThat(List.of(server.state(victim), server.state(urgent))).containsExactly('S', 'R');
        assertThat(server.propose(victim)).isPresent();
        server.endRun(urgent, FromMom.EndCause.EXITED, 0);
        assertThat(server.propose(victim)).isEmpty();
        assertThat(server.state(victim)).isEqualTo('R');
        assertThat(server.job(victim).runCount()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"REQUEUE, Q", "DELETE, F"})
    void theRoomOfAVictimThatEndsIsFreeOnlyOnceItHas(PreemptMethod how, char fate) {
        assertThat(server.preempt(urgent, "a", how, victim)).isEmpty();
        assertThat(List.of(server.state(victim), server.state(urgent))).containsExactly('E', 'Q');
        server.endRun(victim, FromMom.EndCause.STOPPED, 271);
        assertThat(server.state(victim)).isEqualTo(fate);
        assertThat(server.propose(urgent, "a")).isEmpty();
    }

    @Test
    void nobodyIsPreemptedIfThatIsNotEnough() {
        server.qmgr("set server default restrict_res_to_release_on_suspend=ncpus");
        assertThat(server.preempt(server.submit("mem=6gb"), "a", PreemptMethod.SUSPEND, victim))
                .isPresent();
        assertThat(server.preempt(server.submit("ncpus=5"), "a", PreemptMethod.DELETE, victim))
                .isPresent();
        assertThat(server.state(victim)).isEqualTo('R');
    }

    @Test
    void aVictimMustBeRunningForThisSchedulerAndSuitTheMethod() {
        server.addNodes("b");
        long once = server.submitAndStart("ncpus=4", "Rerunable=false", "b");
        Optional<Reason> wrong = Optional.of(ReasonCode.WRONG_VICTIM.reason());
        assertThat(server.preempt(urgent, "b", PreemptMethod.REQUEUE, once)).isEqualTo(wrong);
        assertThat(server.preempt(urgent, "a", PreemptMethod.SUSPEND, victim, victim))
                .isEqualTo(wrong);
        assertThat(server.preempt(urgent, "a", PreemptMethod.SUSPEND, victim, server.submit("")))
                .isEqualTo(wrong);
        server.createQueue("other");
        long elsewhere = server.submit(ALICE, "ncpus=4", "queue=other");
        server.qmgr("set queue workq partition=p");
        assertThat(server.preempt(elsewhere, "a", PreemptMethod.DELETE, victim)).isEqualTo(wrong);
    }

    @Test
    void aSuspendedJobLeavesItsRunLimitAndNeedsItToResume() {
        server.qmgr("set server default max_run=[u:alice=1]");
        server.addNodes("b");
        assertThat(server.preempt(urgent, "b", PreemptMethod.SUSPEND, victim)).isEmpty();
        assertThat(server.propose(victim)).containsInstanceOf(Reason.OverLimit.class);
    }

    @ParameterizedTest
    @CsvSource({"delete node a, OBJECT_BUSY", "set node a partition=p, NODE_BUSY", "delete queue workq, OBJECT_BUSY"})
    void aSuspendedJobKeepsItsNodeAndQueueInPlace(String line, ErrorCode code) {
        server.preempt(urgent, "a", PreemptMethod.SUSPEND, victim);
        server.endRun(urgent, FromMom.EndCause.EXITED, 0);
        assertThat(refusal(() -> server.qmgr(line)).code()).isEqualTo(code);
    }

    @Test
    void aSuspendedJobIsRequeuedWithItsFailedNode() {
        server.preempt(urgent, "a", PreemptMethod.SUSPEND, victim);
        server.run(new MarkNodesDown(List.of("a")));
        server.advance(1000);
        server.run(new FailRunsOnDownNodes(0));
        assertThat(server.state(victim)).isEqualTo('Q');
    }
}
