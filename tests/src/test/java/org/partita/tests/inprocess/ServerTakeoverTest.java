package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.core.job.RunId;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.SimulatedNode;
import org.partita.tests.simulation.SimulatedServer;

/** Tests a takeover between two servers, and nodes that are cut off from both. */
class ServerTakeoverTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final long job;

    ServerTakeoverTest() {
        cluster.addPartition("a", 2);
        cluster.qmgr("set server default node_fail_requeue=20");
        job = cluster.submit("qa", "ncpus=4");
    }

    @Test
    void aServerThatWasReplacedKillsNoRunOfItsSuccessor() {
        SimulatedServer old = cluster.activeServer();
        cluster.failOverTo(old.newStandby());
        cluster.restartServer();
        long later = cluster.submit("qa", "ncpus=4");
        for (SimulatedNode host : cluster.hosts()) {
            // A mom that has just started knows no epoch, so it does not reject the old server.
            host.crash();
            host.connect(old);
            while (host.link().deliverToServer() || host.link().deliverToDaemon()) {}
        }
        assertThat(old.server.writer.isWritable()).isFalse();
        assertThat(cluster.runsOn("a2"))
                .containsExactly(cluster.server.job(later).runId());
    }

    @Test
    void aNodeFailsOnlyByTheTimeThatAServerWasThereToHearIt() {
        cluster.momLink("a1").disconnect();
        work(15);
        cluster.server.advance(600);
        work(15);
        cluster.activeServer().stepClock(3600);
        work(15);
        cluster.failOverTo(cluster.activeServer().newStandby());
        cluster.startMom("a2");
        cluster.startSched("sa");
        work(19);
        assertThat(cluster.nodesOf(job)).containsExactly("a1");
        work(2);
        assertThat(cluster.nodesOf(job)).containsExactly("a2");
    }

    @Test
    void aClockThatIsSetBackDelaysNoRequeueAndTheStaleCopyDiesWhenItsMomReturns() {
        cluster.momLink("a1").disconnect();
        work(1);
        cluster.activeServer().stepClock(-3600);
        work(22);
        assertThat(cluster.runsOn("a1")).containsExactly(new RunId(job, 1));
        assertThat(cluster.runsOn("a2")).containsExactly(new RunId(job, 2));
        cluster.startMom("a1");
        cluster.runUntilIdle();
        assertThat(cluster.runsOn("a1")).isEmpty();
        assertThat(cluster.runsOn("a2")).hasSize(1);
    }

    private void work(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.server.writer.tick();
            cluster.advance(1);
        }
    }
}
