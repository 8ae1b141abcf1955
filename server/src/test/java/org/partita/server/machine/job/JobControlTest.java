package org.partita.server.machine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.BOB;
import static org.partita.server.TestServer.ROOT;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Holds;
import org.partita.core.wire.FromMom.Cause;
import org.partita.server.TestServer;

class JobControlTest {
    private static final JobControl.Delete DELETE = new JobControl.Delete(false, false);
    private final TestServer server = new TestServer();

    @BeforeEach
    void addNode() {
        server.nodes("a");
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
        long job = server.running("ncpus=4", "", "a");
        server.delete(job);
        assertThat(server.state(job)).isEqualTo('E');
        assertThat(server.propose(server.submit(""), "a")).isPresent();
        server.end(job, Cause.INTERRUPTED, -4);
        assertThat(server.outcome(job).deletedBy()).isEqualTo("alice@head");
    }

    @Test
    void forceDoesNotWaitAndHistoryErases() {
        long job = server.running("", "", "a");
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
        long job = server.running("", "", "a");
        server.control(ALICE, new JobControl.Hold(Holds.USER), job);
        assertThat(server.state(job)).isEqualTo('R');
        server.end(job, Cause.INTERRUPTED, -4);
        assertThat(server.state(job)).isEqualTo('H');
    }
}
