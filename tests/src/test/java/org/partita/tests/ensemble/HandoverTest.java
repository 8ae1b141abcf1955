package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.partita.server.TestServer.ALICE;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.server.TestServer;

/** Partition a moves from scheduler sa to scheduler sb while its job runs. */
class HandoverTest {
    private final Ensemble cluster = new Ensemble();

    @BeforeEach
    void configure() {
        cluster.partition("a", 1);
        cluster.partition("b", 1);
    }

    private void move() {
        cluster.qmgr("unset sched sa partition", "set sched sb partition+=a");
    }

    @Test
    void theJobRunsOnAndEachTreeHasItsOwnSeconds() {
        long running = cluster.post(ALICE, 100, "ncpus=4", "queue=qa");
        long waiting = cluster.post(TestServer.BOB, 10, "ncpus=4", "queue=qa");
        cluster.settle();
        cluster.pass(30);
        move();
        assertThat(cluster.states(running, waiting)).isEqualTo("RQ");
        assertThat(cluster.usage("sa", "alice")).isEqualTo(120);
        assertThat(cluster.usage("sb", "alice")).isZero();
        cluster.restart();
        cluster.pass(75);
        assertThat(cluster.states(running, waiting)).isEqualTo("FR");
        assertThat(cluster.server.job(running).runCount()).isEqualTo(1);
        assertThat(cluster.usage("sa", "alice")).isEqualTo(120);
        assertThat(cluster.usage("sb", "alice")).isEqualTo(280);
    }

    @Test
    void theNewTreeChargesInItsOwnWayAndAcrossItsDecays() {
        cluster.qmgr("set sched sb fairshare_usage_res=walltime fairshare_decay_time=00:01:40");
        cluster.post(ALICE, 150, "ncpus=4", "queue=qa");
        cluster.settle();
        cluster.pass(60);
        move();
        cluster.qmgr("delete sched sa");
        cluster.pass(100);
        // 40 seconds before the decay and 50 after it, on top of the 1 that all usage starts from.
        assertThat(cluster.usage("sb", "alice") + 1).isCloseTo((1 + 40) * 0.5 + 50, within(1e-9));
    }

    @Test
    void aProposalThatWasOnItsWayStartsNothingTwice() {
        cluster.sched("sb").freeze(true);
        long job = cluster.post(ALICE, 100, "ncpus=4", "queue=qa");
        cluster.server.qmgr("unset sched sa partition", "set sched sb partition+=a");
        assertThat(cluster.server.proposeAs("sa", job, "a1")).isPresent();
        cluster.sched("sb").freeze(false);
        cluster.settle();
        assertThat(cluster.server.job(job).activeRun().orElseThrow().sched()).isEqualTo("sb");
    }
}
