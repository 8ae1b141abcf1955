package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.job.Job;
import org.partita.core.job.Usage;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;

class NodeHealthTest {
    @Test
    void theCauseOnANodeNamesNeitherTheUserNorTheJob() {
        TestServer server = new TestServer();
        server.nodes("a");
        NodeHealth health = new NodeHealth(server.writer, new HookReports(server.writer));
        for (int i = 0; i < NodeHealth.SEVERAL; i++) {
            Job job = server.job(server.running("", "", "a"));
            String detail = "cannot make /tmp/alice/pbs." + job.id() + ".head";
            health.ended("a", job, new FromMom.Ended(job.runId(), FromMom.Cause.NODE_FAULT, -1, Usage.NONE, 0, detail));
        }
        assertThat(OfflineMarks.on(server.view().node("a").orElseThrow()).text())
                .isEqualTo("offlined because several jobs failed to start: cannot make /tmp/USER/pbs.JOB.head");
    }
}
