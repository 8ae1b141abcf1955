package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Holds;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.server.StateMachineFixture;

class JobControlTest {
    private static final JobControl.Delete DELETE = new JobControl.Delete(false, false);
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void addNode() {
        server.addNodes("a");
    }

    @Test
    void aQueuedJobIsDeletedAtOnceAndHasNoExitStatus() {
        long job = server.submit("");
        server.delete(job);
        assertThat(server.outcome(job).exitStatus()).isNull();
        assertThat(server.control(ALICE, DELETE, job)).containsExactly(ErrorCode.JOB_FINISHED);
        assertThat(server.control(ALICE, DELETE, 99)).containsExactly(ErrorCode.UNKNOWN_JOB);
    }

    @Test
    void aRunningJobKeepsItsNodeUntilItsMomReportsAndIsNeverRequeued() {
        long job = server.submitAndStart("ncpus=4", "", "a");
        server.delete(job);
        assertThat(server.state(job)).isEqualTo('E');
        assertThat(server.propose(server.submit(""), "a")).isPresent();
        server.endRun(job, EndCause.INTERRUPTED, -4);
        assertThat(server.outcome(job).deletedBy()).isEqualTo("alice@head");
    }

    @Test
    void forceDoesNotWaitAndHistoryErases() {
        long job = server.submitAndStart("", "", "a");
        server.control(ALICE, new JobControl.Delete(true, false), job);
        assertThat(server.state(job)).isEqualTo('F');
        assertThat(server.control(BOB, new JobControl.Delete(false, true), job))
                .containsExactly(ErrorCode.UNAUTHORIZED);
        server.control(ALICE, new JobControl.Delete(false, true), job);
        assertThat(server.store.job(job)).isEmpty();
    }

    @Test
    void eachHoldNeedsItsRole() {
        long job = server.submit("");
        assertThat(server.control(BOB, new JobControl.Hold(Holds.USER), job)).containsExactly(ErrorCode.UNAUTHORIZED);
        server.qmgr("set server default operators=bob@*");
        assertThat(server.control(BOB, new JobControl.Hold(Holds.parse("uo")), job))
                .isEmpty();
        assertThat(server.control(BOB, new JobControl.Hold(Holds.parse("s")), job))
                .containsExactly(ErrorCode.UNAUTHORIZED);
        assertThat(server.control(ALICE, new JobControl.Release(Holds.parse("o")), job))
                .containsExactly(ErrorCode.UNAUTHORIZED);
        server.control(ALICE, new JobControl.Release(Holds.USER), job);
        assertThat(server.state(job)).isEqualTo('H');
        server.control(ROOT, new JobControl.Release(Holds.parse("o")), job);
        assertThat(server.state(job)).isEqualTo('Q');
    }

    @Test
    void aHoldOnARunningJobCountsWhenItIsRequeued() {
        long job = server.submitAndStart("", "", "a");
        server.control(ALICE, new JobControl.Hold(Holds.USER), job);
        assertThat(server.state(job)).isEqualTo('R');
        server.endRun(job, EndCause.INTERRUPTED, -4);
        assertThat(server.state(job)).isEqualTo('H');
    }
}
