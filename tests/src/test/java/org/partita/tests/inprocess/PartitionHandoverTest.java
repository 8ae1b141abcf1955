package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.partita.server.StateMachineFixture.ALICE;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.server.StateMachineFixture;
import org.partita.tests.simulation.InProcessCluster;

/** Tests moving partition a from scheduler sa to scheduler sb while its job runs. */
class PartitionHandoverTest {
    private final InProcessCluster cluster = new InProcessCluster();

    @BeforeEach
    void configure() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 1);
    }

    private void move() {
        cluster.qmgr("unset sched sa partition", "set sched sb partition+=a");
    }

    @Test
    void theJobRunsOnAndEachTreeHasItsOwnSeconds() {
        long running = cluster.submitOnly(ALICE, 100, "ncpus=4", "queue=qa");
        long waiting = cluster.submitOnly(StateMachineFixture.BOB, 10, "ncpus=4", "queue=qa");
        cluster.runUntilIdle();
        cluster.advance(30);
        move();
        assertThat(cluster.states(running, waiting)).isEqualTo("RQ");
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(120);
        assertThat(cluster.fairshareUsage("sb", "alice")).isZero();
        cluster.restartServer();
        cluster.advance(75);
        assertThat(cluster.states(running, waiting)).isEqualTo("FR");
        assertThat(cluster.server.job(running).runCount()).isEqualTo(1);
        assertThat(cluster.fairshareUsage("sa", "alice")).isEqualTo(120);
        assertThat(cluster.fairshareUsage("sb", "alice")).isEqualTo(280);
    }

    @Test
    void theNewTreeChargesInItsOwnWayAndAcrossItsDecays() {
        cluster.qmgr("set sched sb fairshare_usage_res=walltime fairshare_decay_time=00:01:40");
        cluster.submitOnly(ALICE, 150, "ncpus=4", "queue=qa");
        cluster.runUntilIdle();
        cluster.advance(60);
        move();
        cluster.qmgr("delete sched sa");
        cluster.advance(100);
        // The job ran 40 seconds before the decay and 50 after it. All usage starts from 1.
        assertThat(cluster.fairshareUsage("sb", "alice") + 1).isCloseTo((1 + 40) * 0.5 + 50, within(1e-9));
    }

    @Test
    void aProposalThatWasOnItsWayStartsNothingTwice() {
        cluster.schedLink("sb").setFrozen(true);
        long job = cluster.submitOnly(ALICE, 100, "ncpus=4", "queue=qa");
        cluster.server.qmgr("unset sched sa partition", "set sched sb partition+=a");
        assertThat(cluster.server.proposeAs("sa", job, "a1")).isPresent();
        cluster.schedLink("sb").setFrozen(false);
        cluster.runUntilIdle();
        assertThat(cluster.server.job(job).activeRun().orElseThrow().sched()).isEqualTo("sb");
    }
}
