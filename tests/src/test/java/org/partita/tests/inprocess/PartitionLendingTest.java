package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.error.ErrorCode;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.ReasonCode;
import org.partita.core.json.Json;
import org.partita.core.state.Change;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;

class PartitionLendingTest {
    private static final int GRACE = 30;

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);

    @BeforeEach
    void aIsFullAndMayBorrowFromB() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 2);
        cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true");
    }

    @Test
    void aJobBorrowsOnlyWhenItsOwnNodesCannotServe() {
        assertThat(cluster.nodesOf(cluster.submit("qa", "ncpus=4"))).containsExactly("a1");
        long guest = cluster.submit("qa", "ncpus=4");
        assertThat(cluster.nodesOf(guest)).containsExactly("b1");
        assertThat(cluster.explain(guest).borrowedFrom()).containsExactly("b");
    }

    @Test
    void aJobLargerThanAnyPartitionSpansTwoOrSaysWhyItCannot() {
        cluster.qmgr("set partition b lend_enable=false");
        long job = cluster.submit("qa", "select=3:ncpus=4");
        assertThat(cluster.comment(job)).contains("Insufficient amount of resource: ncpus (R: 12 A: 4 T: 4)");
        cluster.qmgr("set partition b lend_enable=true");
        assertThat(cluster.nodesOf(job)).containsExactlyInAnyOrder("a1", "b1", "b2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set partition a borrow_enable=false",
                "set partition b lend_enable=false",
                "set partition b lend_max_nodes=0",
                "set sched sb scheduling=false"
            })
    void bothSidesMustBeWilling(String line) {
        cluster.qmgr(line);
        assertThat(cluster.states(cluster.submit("qa", "ncpus=4"), cluster.submit("qa", "ncpus=4")))
                .isEqualTo("RQ");
    }

    @Test
    void nothingIsLentWhileTheOwnersSchedulerIsDown() {
        cluster.schedLink("sb").disconnect();
        long wide = cluster.submit("qa", "select=2:ncpus=4");
        assertThat(cluster.comment(wide)).contains("too few are on offer");
        cluster.startSched("sb");
        cluster.runUntilIdle();
        assertThat(cluster.nodesOf(wide)).containsExactlyInAnyOrder("a1", "b1");
    }

    @Test
    void lendMaxNodesCountsNodesAndNotJobs() {
        cluster.qmgr("set partition b lend_max_nodes=1");
        long[] jobs = IntStream.range(0, 5)
                .mapToLong(i -> cluster.submit("qa", "ncpus=2"))
                .toArray();
        assertThat(cluster.states(jobs)).isEqualTo("RRRRQ");
    }

    @Test
    void aJobThatCannotBeRerunDoesNotBorrowAndIsToldSo() {
        cluster.submit("qa", "ncpus=4");
        long job = cluster.submitOnly(ALICE, 100, "ncpus=4", "queue=qa,Rerunable=false");
        assertThat(cluster.explain(job).forecast().borrowing())
                .isEqualTo(new JobForecast.Borrowing(ReasonCode.NOT_RERUNNABLE.reason(), 2));
        assertThat(cluster.states(job)).isEqualTo("Q");
    }

    @Test
    void aGuestHasItsGraceAndIsThenRequeued() {
        long guest = cluster.submit("qa", "select=3:ncpus=4");
        long owner = cluster.submit("qb", "ncpus=1");
        assertThat(cluster.comment(owner)).contains("Waiting for other partitions' jobs to leave");
        cluster.advance(GRACE - 2);
        assertThat(cluster.states(guest, owner)).isEqualTo("RQ");
        cluster.advance(1 + LendingSettings.KILL_DELAY_SECONDS);
        assertThat(cluster.states(guest, owner)).isEqualTo("QR");
    }

    @Test
    void anOwnersJobTakesAnIdleNodeBeforeItEvicts() {
        long guest = cluster.submit("qa", "select=2:ncpus=4");
        long owner = cluster.submit("qb", "ncpus=4");
        cluster.advance(2 * GRACE);
        assertThat(cluster.states(guest, owner)).isEqualTo("RR");
    }

    @Test
    void aGuestHasGoneWhenAnOwnersReservationStarts() {
        long guest = cluster.submit("qa", "select=3:ncpus=4");
        String id = reservations.reserve("start=100 duration=60 select=2:ncpus=4");
        long owner = cluster.submit(id, "select=2:ncpus=4");
        cluster.advance(90);
        assertThat(cluster.states(guest, owner)).isEqualTo("RQ");
        cluster.advance(10);
        assertThat(cluster.states(guest, owner)).isEqualTo("QR");
    }

    @Test
    void aGuestHasGoneWhenAnOwnersTopJobIsDue() {
        cluster.submit("qb", "select=1:ncpus=4:vnode=b2,walltime=200");
        long guest = cluster.submit("qa", "select=2:ncpus=4");
        long top = cluster.submit("qb", "select=2:ncpus=4");
        cluster.advance(190);
        assertThat(cluster.states(guest, top)).isEqualTo("RQ");
        cluster.advance(10);
        assertThat(cluster.states(guest, top)).isEqualTo("QR");
    }

    @Test
    void aJobIsNotEvictedOverAndOver() {
        cluster.submit("qa", "ncpus=4");
        long guest = cluster.submit("qa", "ncpus=4");
        for (int i = 0; i < 2; i++) {
            assertThat(cluster.states(guest)).isEqualTo("R");
            cluster.submitOnly(ALICE, 5, "select=2:ncpus=4", "queue=qb");
            cluster.advance(2 * GRACE);
        }
        assertThat(cluster.states(guest)).isEqualTo("Q");
        assertThat(cluster.explain(guest).forecast().borrowing().barred())
                .isEqualTo(ReasonCode.EVICTED_TOO_OFTEN.reason());
    }

    @Test
    void aJobThatOnlyALoanCanHoldBorrowsAgainHoweverOftenItWasEvicted() {
        cluster.qmgr("set partition a borrow_max_evictions=1");
        long wide = cluster.submit("qa", "select=3:ncpus=4");
        cluster.submitOnly(ALICE, 20, "select=2:ncpus=4", "queue=qb");
        cluster.advance(GRACE + 10);
        assertThat(cluster.explain(wide).forecast().start().toString()).contains("idle nodes to lend");
        cluster.advance(20);
        assertThat(cluster.states(wide)).isEqualTo("R");
    }

    @Test
    void aGuestLeavesForMaintenanceWithoutTheLendersScheduler() {
        long guest = cluster.submit("qa", "select=3:ncpus=4");
        cluster.qmgr("set sched sb scheduling=false");
        reservations.reserve(StateMachineFixture.ROOT, "start=20 duration=60 hosts=b1");
        cluster.advance(21);
        assertThat(cluster.states(guest)).isEqualTo("Q");
    }

    @Test
    void aChildBorrowsTheNodeOnWhichItsParentWaits() {
        JobScriptSimulator scripts = new JobScriptSimulator(cluster);
        long parent = scripts.submit(
                ALICE,
                new JobScriptSimulator.JobPlan(
                        "ncpus=1",
                        "queue=qb",
                        List.of(new JobScriptSimulator.JobPlan("5", "select=3:ncpus=4", "queue=qa", List.of()))));
        scripts.runFor(30);
        assertThat(cluster.server.outcome(parent).isSuccess()).isTrue();
    }

    @Test
    void aParentRecallsTheGuestsOfItsNodeWhenItsWaitIsOver() {
        JobScriptSimulator scripts = new JobScriptSimulator(cluster);
        long parent = scripts.submit(
                ALICE,
                new JobScriptSimulator.JobPlan(
                        "ncpus=4",
                        "queue=qb",
                        List.of(new JobScriptSimulator.JobPlan("20", "ncpus=4", "queue=qa", List.of()))));
        scripts.runFor(5);
        long guest = cluster.submit("qa", "select=2:ncpus=4");
        assertThat(cluster.nodesOf(guest)).containsExactlyInAnyOrder("b1", "b2");
        scripts.runFor(20 + GRACE + 5);
        assertThat(cluster.server.outcome(parent).isSuccess()).isTrue();
    }

    @Test
    void aSuspendedJobTakesItsRoomBackFromAJobThatAlsoBorrows() {
        long job = cluster.submit("qa", "ncpus=4");
        cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.SUSPEND, job);
        long wide = cluster.submit("qa", "select=2:ncpus=4");
        assertThat(cluster.nodesOf(wide)).hasSize(2);
        cluster.qmgr("set queue qa kill_delay=0", "set partition b lend_max_nodes=1");
        cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.RESUME, job);
        cluster.advance(15);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void aSuspendedJobHasTheNextPlaceUnderALimitThatSpansPartitions() {
        cluster.qmgr("set server default max_run=[u:alice=1]");
        long job = cluster.submit("qb", "ncpus=1");
        cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.SUSPEND, job);
        long first = cluster.submitOnly(ALICE, 5, "ncpus=1", "queue=qa");
        long second = cluster.submit("qa", "ncpus=1");
        cluster.server.control(StateMachineFixture.ROOT, OperatorSuspension.RESUME, job);
        cluster.schedLink("sb").disconnect();
        cluster.advance(7);
        assertThat(cluster.states(job, first, second)).isEqualTo("RFQ");
    }

    @Test
    void anArrayStaysRerunnableWhileItsSubjobsRun() {
        long array = cluster.submitOnly(ALICE, 100, "ncpus=4", "queue=qa,array_indices_submitted=1-5");
        cluster.runUntilIdle();
        assertThat(cluster.server.control(ALICE, new AlterJob(Map.of("Rerunable", "false"), null), array))
                .containsExactly(ErrorCode.JOB_RUNNING);
    }

    @Test
    void borrowedTimeIsChargedInTheBorrowersTree() {
        cluster.qmgr("set sched sa fair_share=true", "set sched sb fair_share=true");
        cluster.submitOnly(ALICE, 100, "select=3:ncpus=4", "queue=qa");
        cluster.advance(101);
        assertThat(cluster.server
                        .view()
                        .asChanges()
                        .filter(Change.OfUsage.class::isInstance)
                        .map(Json::text))
                .anyMatch(books -> books.contains("\"sa\"") && books.contains("120"))
                .noneMatch(books -> books.contains("\"sb\"") && books.contains("alice"));
    }

    @Test
    void aGuestLeavesANodeOfWhichAReservationHasOnlyAPart() {
        long guest = cluster.submit("qa", "select=3:ncpus=2:mem=7gb");
        long owner = cluster.submit(
                reservations.reserve("start=100 duration=60 ncpus=2 sched=sb"), "select=1:ncpus=2:mem=4gb");
        cluster.advance(90);
        assertThat(cluster.states(guest, owner)).isEqualTo("RQ");
        cluster.advance(10);
        assertThat(cluster.states(guest, owner)).isEqualTo("QR");
    }

    @Test
    void aJobBorrowsANodeThatIsPartlyReservedOnlyIfItEndsInTime() {
        reservations.reserve("start=100 duration=60 ncpus=1 sched=sb");
        long outlasts = cluster.submit("qa", "select=3:ncpus=1,place=scatter,walltime=200");
        long ends = cluster.submit("qa", "select=3:ncpus=1,place=scatter,walltime=90");
        assertThat(cluster.states(outlasts, ends)).isEqualTo("QR");
    }

    @Test
    void anOwnersJobThatHasToBorrowTakesItsOwnNodesBackToo() {
        cluster.addPartition("c", 1);
        long guest = cluster.submit("qa", "select=2:ncpus=4");
        cluster.qmgr(
                "set partition a borrow_enable=false",
                "set partition b borrow_enable=true",
                "set partition c lend_enable=true");
        long wide = cluster.submit("qb", "select=3:ncpus=4");
        cluster.advance(GRACE + LendingSettings.KILL_DELAY_SECONDS + 1);
        assertThat(cluster.states(guest, wide)).isEqualTo("QR");
    }

    @Test
    void aReservationsJobIsNotDelayedByAGuestOnTheNodeThatRepairsIt() {
        String id = reservations.reserve("start=1 duration=600 select=1:ncpus=2 sched=sb");
        cluster.advance(1);
        long guest = cluster.submit("qa", "select=2:ncpus=2:mem=7gb");
        cluster.momLink("b1").disconnect();
        long owner = cluster.submit(id, "select=1:ncpus=2:mem=4gb");
        cluster.advance(2 + LendingSettings.KILL_DELAY_SECONDS);
        assertThat(cluster.states(guest, owner)).isEqualTo("QR");
    }
}
