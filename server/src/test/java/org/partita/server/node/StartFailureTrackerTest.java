package org.partita.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.job.Job;
import org.partita.core.job.ResourceUsage;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.hook.MomHookFailureTracker;

class StartFailureTrackerTest {
    @Test
    void theCauseOnANodeNamesNeitherTheUserNorTheJob() {
        StateMachineFixture server = new StateMachineFixture();
        server.addNodes("a");
        StartFailureTracker health = new StartFailureTracker(server.writer, new MomHookFailureTracker(server.writer));
        for (int i = 0; i < StartFailureTracker.FAILURE_THRESHOLD; i++) {
            Job job = server.job(server.submitAndStart("", "", "a"));
            String detail = "cannot make /tmp/alice/pbs." + job.id() + ".head";
            health.onRunEnded(
                    "a",
                    job,
                    new FromMom.Ended(job.runId(), FromMom.EndCause.NODE_FAULT, -1, ResourceUsage.NONE, 0, detail));
        }
        assertThat(OfflineReasons.on(server.view().node("a").orElseThrow()).text())
                .isEqualTo("offlined because several jobs failed to start: cannot make /tmp/USER/pbs.JOB.head");
    }
}
