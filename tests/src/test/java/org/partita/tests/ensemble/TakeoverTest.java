package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.core.job.RunId;

/** Two servers, and nodes that are cut off from both. */
class TakeoverTest {
    private final Ensemble cluster = new Ensemble();
    private final long job;

    TakeoverTest() {
        cluster.partition("a", 2);
        cluster.qmgr("set server default node_fail_requeue=20");
        job = cluster.submit("qa", "ncpus=4");
    }

    @Test
    void aServerThatWasReplacedKillsNoRunOfItsSuccessor() {
        Head old = cluster.head();
        cluster.handTo(old.another());
        cluster.restart();
        long later = cluster.submit("qa", "ncpus=4");
        for (FakeHost host : cluster.hosts()) {
            // A mom that has just started knows no epoch.
            host.crash();
            host.dial(old);
            while (host.wire().deliverUp() || host.wire().deliverDown()) {}
        }
        assertThat(old.server.writer.isWritable()).isFalse();
        assertThat(cluster.runsOn("a2"))
                .containsExactly(cluster.server.job(later).runId());
    }

    @Test
    void aNodeFailsOnlyByTheTimeThatAServerWasThereToHearIt() {
        cluster.mom("a1").cut();
        work(15);
        cluster.server.advance(600);
        work(15);
        cluster.head().stepClock(3600);
        work(15);
        cluster.handTo(cluster.head().another());
        cluster.startMom("a2");
        cluster.startSched("sa");
        work(19);
        assertThat(cluster.nodesOf(job)).containsExactly("a1");
        work(2);
        assertThat(cluster.nodesOf(job)).containsExactly("a2");
    }

    @Test
    void aClockThatIsSetBackDelaysNoRequeueAndTheStaleCopyDiesWhenItsMomReturns() {
        cluster.mom("a1").cut();
        work(1);
        cluster.head().stepClock(-3600);
        work(22);
        assertThat(cluster.runsOn("a1")).containsExactly(new RunId(job, 1));
        assertThat(cluster.runsOn("a2")).containsExactly(new RunId(job, 2));
        cluster.startMom("a1");
        cluster.settle();
        assertThat(cluster.runsOn("a1")).isEmpty();
        assertThat(cluster.runsOn("a2")).hasSize(1);
    }

    private void work(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.server.writer.tick();
            cluster.pass(1);
        }
    }
}
