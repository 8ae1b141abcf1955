package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.BOB;
import static org.partita.server.TestServer.refusal;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.server.machine.config.AdjustUsage;

/** Partition c has two nodes and a queue, and no scheduler of its own. */
class OnDemandTest {
    private final Ensemble cluster = new Ensemble();
    private final Reserving reserving = new Reserving(cluster);

    @BeforeEach
    void configure() {
        cluster.nodes("c", 2);
        cluster.server.queue("qc", "partition=c");
        cluster.qmgr("set server default auto_sched=true auto_sched_quiet_time=10");
    }

    @Test
    void workBringsASchedulerWhichGoesAfterAQuietPeriodAndLeavesItsUsage() {
        cluster.pass(3);
        assertThat(cluster.deputies()).isEmpty();
        long job = cluster.post(ALICE, 30, "ncpus=2", "queue=qc");
        cluster.pass(25);
        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(cluster.deputies()).containsExactly("auto.c");
        cluster.pass(12);
        assertThat(cluster.states(job)).isEqualTo("F");
        assertThat(cluster.deputies()).containsExactly("auto.c");
        cluster.pass(6);
        assertThat(cluster.deputies()).isEmpty();
        assertThat(cluster.usage("default", "alice")).isEqualTo(60);

        cluster.qmgr("set sched default fair_share=true");
        long hers = cluster.post(ALICE, 30, "select=2:ncpus=4", "queue=qc");
        long his = cluster.post(BOB, 30, "select=2:ncpus=4", "queue=qc");
        cluster.pass(1);
        assertThat(cluster.states(hers, his)).isEqualTo("QR");
    }

    @Test
    void itFollowsTheDefaultSchedulerAndCannotBeChangedItself() {
        cluster.submit("qc", "ncpus=1");
        cluster.pass(1);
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
        cluster.pass(1);
        assertThat(refusal(() -> cluster.server.run(new AdjustUsage(BOB, "auto.c", new AdjustUsage.Trim())))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void anAdminsSchedulerTakesItsPlaceAndIsNeverStopped() {
        long job = cluster.submit("qc", "ncpus=1");
        cluster.pass(11);
        cluster.qmgr("create sched mine partition=c");
        assertThat(cluster.deputies()).isEmpty();
        cluster.pass(5);
        assertThat(cluster.usage("default", "alice")).isEqualTo(10);
        assertThat(cluster.usage("mine", "alice")).isEqualTo(5);
        cluster.server.delete(job);
        cluster.pass(30);
        assertThat(cluster.server.view().scheds().map(Sched::name)).containsExactly("default", "mine");
    }

    @Test
    void aReservationThatThePartitionMightHoldIsWork() {
        assertThat(reserving.ask("start=100 duration=60 select=3:ncpus=4").state())
                .isEqualTo(ReservationVerdict.State.DENIED);
        String id = reserving.ask("start=100 duration=60 select=1:ncpus=4").id();
        cluster.pass(30);
        assertThat(reserving.nodesOf(id)).containsExactly("c1");
        cluster.qmgr("set node c1 state=offline");
        cluster.pass(2);
        assertThat(reserving.nodesOf(id)).containsExactly("c2");
        cluster.pass(150);
        assertThat(cluster.deputies()).isEmpty();
    }

    @Test
    void theEarliestSlotMayBeInAPartitionWhoseSchedulerHasYetToStart() {
        cluster.partition("a", 1);
        cluster.submit("qa", "ncpus=4,walltime=3600");
        String id = reserving.ask("earliest=true duration=60 select=1:ncpus=4").id();
        cluster.pass(3);
        assertThat(reserving.get(id).partition()).isEqualTo("c");
    }

    @Test
    void aLenderGetsASchedulerAndKeepsItWhileItHasGuests() {
        cluster.partition("a", 1);
        cluster.qmgr("set partition c lend_enable=true lend_grace=0", "set partition a borrow_enable=true");
        cluster.submit("qa", "ncpus=4");
        cluster.pass(3);
        assertThat(cluster.deputies()).isEmpty();
        long guest = cluster.submit("qa", "select=2:ncpus=4");
        cluster.pass(30);
        assertThat(cluster.nodesOf(guest)).containsExactly("c1", "c2");
        assertThat(cluster.deputies()).containsExactly("auto.c");
        long owner = cluster.submit("qc", "ncpus=4");
        cluster.pass(3);
        assertThat(cluster.states(guest, owner)).isEqualTo("QR");
    }

    @Test
    void turningItOffLeavesRunningJobsAndTheirUsage() {
        long job = cluster.post(ALICE, 20, "ncpus=1", "queue=qc");
        cluster.pass(2);
        cluster.qmgr("set server default auto_sched=false");
        assertThat(cluster.deputies()).isEmpty();
        cluster.pass(25);
        assertThat(cluster.server.outcome(job).exitStatus()).isZero();
        assertThat(cluster.usage("default", "alice")).isEqualTo(20);
    }

    @Test
    void aJobIsToldThatItsSchedulerIsComingAndThenWhichItIs() {
        long job = cluster.submit("qc", "ncpus=1");
        assertThat(cluster.explain(job).comment()).contains("gets its scheduler on demand");
        cluster.pass(1);

        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(cluster.explain(job).scheduler()).isEqualTo("auto.c");
    }

    @Test
    void theDeputyOfThePartitionWithTheLongestNameCanBeStarted() {
        cluster.server.queue("far", "partition=" + "p".repeat(64));
        cluster.submit("far", "ncpus=1");
        cluster.pass(1);

        assertThat(cluster.deputies()).singleElement().matches(Sched::isPossibleName);
    }
}
