package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.refusal;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ReservationResponse;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.server.accounting.command.AdjustFairshareUsage;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests schedulers that start on demand. Partition c has two nodes and a queue, but no scheduler of its own. */
class OnDemandSchedulerTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);

    @BeforeEach
    void configure() {
        cluster.addNodes("c", 2);
        cluster.server.createQueue("qc", "partition=c");
        cluster.qmgr("set server default auto_sched=true auto_sched_quiet_time=10");
    }

    @Test
    void workBringsASchedulerWhichGoesAfterAQuietPeriodAndLeavesItsUsage() {
        cluster.advance(3);
        assertThat(cluster.autoSchedulers()).isEmpty();
        long job = cluster.submitOnly(ALICE, 30, "ncpus=2", "queue=qc");
        cluster.advance(25);
        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(cluster.autoSchedulers()).containsExactly("auto.c");
        cluster.advance(12);
        assertThat(cluster.states(job)).isEqualTo("F");
        assertThat(cluster.autoSchedulers()).containsExactly("auto.c");
        cluster.advance(6);
        assertThat(cluster.autoSchedulers()).isEmpty();
        assertThat(cluster.fairshareUsage("default", "alice")).isEqualTo(60);

        cluster.qmgr("set sched default fair_share=true");
        long hers = cluster.submitOnly(ALICE, 30, "select=2:ncpus=4", "queue=qc");
        long his = cluster.submitOnly(BOB, 30, "select=2:ncpus=4", "queue=qc");
        cluster.advance(1);
        assertThat(cluster.states(hers, his)).isEqualTo("QR");
    }

    @Test
    void itFollowsTheDefaultSchedulerAndCannotBeChangedItself() {
        cluster.submit("qc", "ncpus=1");
        cluster.advance(1);
        cluster.qmgr("set server default scheduling=false");
        long job = cluster.submit("qc", "ncpus=1");
        assertThat(cluster.states(job)).isEqualTo("Q");
        assertThat(refusal(() -> cluster.qmgr("set sched auto.c scheduling=true"))
                        .getMessage())
                .contains("follows the default");
        assertThat(refusal(() -> cluster.qmgr("delete sched auto.c")).getMessage())
                .contains("follows the default");
        cluster.qmgr("set server default scheduling=true");
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void aPartitionsManagerCannotReachTheDefaultTreeThroughIt() {
        cluster.qmgr("set partition c managers=bob@*");
        cluster.submit("qc", "ncpus=1");
        cluster.advance(1);
        assertThat(refusal(() -> cluster.server.run(
                                new AdjustFairshareUsage(BOB, "auto.c", new AdjustFairshareUsage.Trim())))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void anAdminsSchedulerTakesItsPlaceAndIsNeverStopped() {
        long job = cluster.submit("qc", "ncpus=1");
        cluster.advance(11);
        cluster.qmgr("create sched mine partition=c");
        assertThat(cluster.autoSchedulers()).isEmpty();
        cluster.advance(5);
        assertThat(cluster.fairshareUsage("default", "alice")).isEqualTo(10);
        assertThat(cluster.fairshareUsage("mine", "alice")).isEqualTo(5);
        cluster.server.delete(job);
        cluster.advance(30);
        assertThat(cluster.server.view().scheds().map(Sched::name)).containsExactly("default", "mine");
    }

    @Test
    void aReservationThatThePartitionMightHoldIsWork() {
        assertThat(reservations
                        .requestAndAwait("start=100 duration=60 select=3:ncpus=4")
                        .state())
                .isEqualTo(ReservationResponse.State.DENIED);
        String id = reservations
                .requestAndAwait("start=100 duration=60 select=1:ncpus=4")
                .id();
        cluster.advance(30);
        assertThat(reservations.nodesOf(id)).containsExactly("c1");
        cluster.qmgr("set node c1 state=offline");
        cluster.advance(2);
        assertThat(reservations.nodesOf(id)).containsExactly("c2");
        cluster.advance(150);
        assertThat(cluster.autoSchedulers()).isEmpty();
    }

    @Test
    void theEarliestSlotMayBeInAPartitionWhoseSchedulerHasYetToStart() {
        cluster.addPartition("a", 1);
        cluster.submit("qa", "ncpus=4,walltime=3600");
        String id = reservations
                .requestAndAwait("earliest=true duration=60 select=1:ncpus=4")
                .id();
        cluster.advance(3);
        assertThat(reservations.get(id).partition()).isEqualTo("c");
    }

    @Test
    void aLenderGetsASchedulerAndKeepsItWhileItHasGuests() {
        cluster.addPartition("a", 1);
        cluster.qmgr("set partition c lend_enable=true lend_grace=0", "set partition a borrow_enable=true");
        cluster.submit("qa", "ncpus=4");
        cluster.advance(3);
        assertThat(cluster.autoSchedulers()).isEmpty();
        long guest = cluster.submit("qa", "select=2:ncpus=4");
        cluster.advance(30);
        assertThat(cluster.nodesOf(guest)).containsExactly("c1", "c2");
        assertThat(cluster.autoSchedulers()).containsExactly("auto.c");
        long owner = cluster.submit("qc", "ncpus=4");
        cluster.advance(3);
        assertThat(cluster.states(guest, owner)).isEqualTo("QR");
    }

    @Test
    void turningItOffLeavesRunningJobsAndTheirUsage() {
        long job = cluster.submitOnly(ALICE, 20, "ncpus=1", "queue=qc");
        cluster.advance(2);
        cluster.qmgr("set server default auto_sched=false");
        assertThat(cluster.autoSchedulers()).isEmpty();
        cluster.advance(25);
        assertThat(cluster.server.outcome(job).exitStatus()).isZero();
        assertThat(cluster.fairshareUsage("default", "alice")).isEqualTo(20);
    }

    @Test
    void aJobIsToldThatItsSchedulerIsComingAndThenWhichItIs() {
        long job = cluster.submit("qc", "ncpus=1");
        assertThat(cluster.explain(job).comment()).contains("gets its scheduler on demand");
        cluster.advance(1);

        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(cluster.explain(job).scheduler()).isEqualTo("auto.c");
    }

    @Test
    void theDeputyOfThePartitionWithTheLongestNameCanBeStarted() {
        cluster.server.createQueue("far", "partition=" + "p".repeat(64));
        cluster.submit("far", "ncpus=1");
        cluster.advance(1);

        assertThat(cluster.autoSchedulers()).singleElement().matches(Sched::isValidName);
    }
}
