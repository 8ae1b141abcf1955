package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.job.ResourceUsage;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;

/** Tests how runs are charged to fairshare. Usage starts at 1, and no decay happens during a test unless it says so. */
class RunChargingTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private long job;

    @BeforeEach
    void twoCpus() {
        server.addNodes("a");
        job = server.submitAndStart("ncpus=2", "", "a");
    }

    private double usage(String sched) {
        return FairshareUsage.of(server.view(), server.view().sched(sched).orElseThrow(), server.now())
                .usage()
                .getOrDefault("alice", FairshareUsage.MIN_USAGE);
    }

    private double charged() {
        return usage(Sched.DEFAULT) - FairshareUsage.MIN_USAGE;
    }

    @Test
    void aJobThatEndsAtOnceCostsASecond() {
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(charged()).isEqualTo(2);
    }

    @Test
    void aJobThatNeverStartedCostsNothing() {
        server.advance(5);
        server.endRun(job, FromMom.EndCause.NOT_STARTED, -1);
        assertThat(charged()).isZero();
    }

    @Test
    void timeForWhichARunStoodStillWithoutAMomIsNotCharged() {
        server.advance(100);
        FromMom.Ended plain = server.endReport(job, FromMom.EndCause.EXITED, 0);
        FromMom.Ended end = new FromMom.Ended(
                plain.run(), plain.cause(), 0, new ResourceUsage(10, 0, 0, 0), plain.endedAt(), null, true, 90);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
        assertThat(charged()).isEqualTo(20);
    }

    @Test
    void neitherARestartNorAResentEndChargesAgain() {
        server.advance(10);
        server.writer.open();
        assertThat(charged()).isEqualTo(20);
        FromMom.Ended end = server.endReport(job, FromMom.EndCause.EXITED, 0);
        for (int i = 0; i < 2; i++) {
            server.advance(100);
            server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
            server.writer.open();
            assertThat(charged()).isEqualTo(20);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitOfUnknownOutcomeChargesOnce(boolean written) {
        server.advance(10);
        FromMom.Ended end = server.endReport(job, FromMom.EndCause.EXITED, 0);
        server.store.pauseCommits();
        server.writer.execute(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
        server.store.failCommit(written);
        server.writer.open();
        server.writer.execute(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
        if (!written) {
            server.store.finishCommit();
        }
        server.advance(100);
        assertThat(charged()).isEqualTo(20);
    }

    @Test
    void eachRunOfARequeuedJobIsCharged() {
        server.advance(10);
        FromMom.Ended first = server.endReport(job, FromMom.EndCause.INTERRUPTED, 0);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", first));
        server.advance(100);
        server.propose(job, "a");
        server.advance(5);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", first));
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(charged()).isEqualTo(30);
    }

    @Test
    void timeSpentSuspendedIsFree() {
        server.advance(10);
        long urgent = server.submit(BOB, "ncpus=4", "");
        server.preempt(urgent, "a", PreemptMethod.SUSPEND, job);
        server.advance(100);
        assertThat(charged()).isEqualTo(20);
        server.endRun(urgent, FromMom.EndCause.EXITED, 0);
        server.propose(job);
        server.advance(5);
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(charged()).isEqualTo(30);
    }

    @Test
    void aForcedDeleteIsChargedAndItsMomsReportIsNot() {
        server.advance(10);
        FromMom.Ended end = server.endReport(job, FromMom.EndCause.STOPPED, 271);
        server.control(ALICE, new JobControl.Delete(true, false), job);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
        assertThat(charged()).isEqualTo(20);
    }

    @Test
    void aNewFormulaAppliesFromWhenItIsSet() {
        server.advance(10);
        server.qmgr("set sched default fairshare_usage_res=10*ncpus*walltime");
        server.advance(5);
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(charged()).isEqualTo(120);
    }

    @Test
    void onlyTheSchedulerThatStartedItIsCharged() {
        server.qmgr("create sched other partition=p", "set queue workq partition=p");
        server.advance(10);
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(List.of(usage(Sched.DEFAULT), usage("other"))).containsExactly(21.0, 1.0);
    }

    @Test
    void usageDecaysOnceEachPeriodAcrossRestarts() {
        server.advance(10);
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        server.advance(2 * 24 * 3600);
        server.writer.open();
        assertThat(usage(Sched.DEFAULT)).isEqualTo(21.0 / 4);
    }
}
