package org.partita.server.machine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.BOB;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.Ledger;
import org.partita.core.job.Usage;
import org.partita.core.policy.Eviction;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;

/** Usage starts at 1, and no decay falls within these tests unless one says so. */
class ChargingTest {
    private final TestServer server = new TestServer();
    private long job;

    @BeforeEach
    void twoCpus() {
        server.nodes("a");
        job = server.running("ncpus=2", "", "a");
    }

    private double usage(String sched) {
        return Ledger.of(server.view(), server.view().sched(sched).orElseThrow(), server.now())
                .usage()
                .getOrDefault("alice", Ledger.LEAST);
    }

    private double charged() {
        return usage(Sched.DEFAULT) - Ledger.LEAST;
    }

    @Test
    void aJobThatEndsAtOnceCostsASecond() {
        server.end(job, FromMom.Cause.EXITED, 0);
        assertThat(charged()).isEqualTo(2);
    }

    @Test
    void aJobThatNeverStartedCostsNothing() {
        server.advance(5);
        server.end(job, FromMom.Cause.NOT_STARTED, -1);
        assertThat(charged()).isZero();
    }

    @Test
    void timeForWhichARunStoodStillWithoutAMomIsNotCharged() {
        server.advance(100);
        FromMom.Ended plain = server.ended(job, FromMom.Cause.EXITED, 0);
        FromMom.Ended end = new FromMom.Ended(
                plain.run(), plain.cause(), 0, new Usage(10, 0, 0, 0), plain.endedAt(), null, true, 90);
        server.run(step -> Endings.reported(step, "a", end));
        assertThat(charged()).isEqualTo(20);
    }

    @Test
    void neitherARestartNorAResentEndChargesAgain() {
        server.advance(10);
        server.writer.open();
        assertThat(charged()).isEqualTo(20);
        FromMom.Ended end = server.ended(job, FromMom.Cause.EXITED, 0);
        for (int i = 0; i < 2; i++) {
            server.advance(100);
            server.run(step -> Endings.reported(step, "a", end));
            server.writer.open();
            assertThat(charged()).isEqualTo(20);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitOfUnknownOutcomeChargesOnce(boolean written) {
        server.advance(10);
        FromMom.Ended end = server.ended(job, FromMom.Cause.EXITED, 0);
        server.store.beSlow();
        server.writer.execute(step -> Endings.reported(step, "a", end));
        server.store.failCommit(written);
        server.writer.open();
        server.writer.execute(step -> Endings.reported(step, "a", end));
        if (!written) {
            server.store.finishCommit();
        }
        server.advance(100);
        assertThat(charged()).isEqualTo(20);
    }

    @Test
    void eachRunOfARequeuedJobIsCharged() {
        server.advance(10);
        FromMom.Ended first = server.ended(job, FromMom.Cause.INTERRUPTED, 0);
        server.run(step -> Endings.reported(step, "a", first));
        server.advance(100);
        server.propose(job, "a");
        server.advance(5);
        server.run(step -> Endings.reported(step, "a", first));
        server.end(job, FromMom.Cause.EXITED, 0);
        assertThat(charged()).isEqualTo(30);
    }

    @Test
    void timeSpentSuspendedIsFree() {
        server.advance(10);
        long urgent = server.submit(BOB, "ncpus=4", "");
        server.preempt(urgent, "a", Eviction.SUSPEND, job);
        server.advance(100);
        assertThat(charged()).isEqualTo(20);
        server.end(urgent, FromMom.Cause.EXITED, 0);
        server.propose(job);
        server.advance(5);
        server.end(job, FromMom.Cause.EXITED, 0);
        assertThat(charged()).isEqualTo(30);
    }

    @Test
    void aForcedDeleteIsChargedAndItsMomsReportIsNot() {
        server.advance(10);
        FromMom.Ended end = server.ended(job, FromMom.Cause.STOPPED, 271);
        server.control(ALICE, new JobControl.Delete(true, false), job);
        server.run(step -> Endings.reported(step, "a", end));
        assertThat(charged()).isEqualTo(20);
    }

    @Test
    void aNewFormulaAppliesFromWhenItIsSet() {
        server.advance(10);
        server.qmgr("set sched default fairshare_usage_res=10*ncpus*walltime");
        server.advance(5);
        server.end(job, FromMom.Cause.EXITED, 0);
        assertThat(charged()).isEqualTo(120);
    }

    @Test
    void onlyTheSchedulerThatStartedItIsCharged() {
        server.qmgr("create sched other partition=p", "set queue workq partition=p");
        server.advance(10);
        server.end(job, FromMom.Cause.EXITED, 0);
        assertThat(List.of(usage(Sched.DEFAULT), usage("other"))).containsExactly(21.0, 1.0);
    }

    @Test
    void usageDecaysOnceEachPeriodAcrossRestarts() {
        server.advance(10);
        server.end(job, FromMom.Cause.EXITED, 0);
        server.advance(2 * 24 * 3600);
        server.writer.open();
        assertThat(usage(Sched.DEFAULT)).isEqualTo(21.0 / 4);
    }
}
