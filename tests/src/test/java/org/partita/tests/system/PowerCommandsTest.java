package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.server.os.OsProcesses;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

/** Tests power saving with site commands that really stop and start a mom. */
@ExtendWith(SharedFixtures.class)
class PowerCommandsTest {
    @Test
    void anIdleNodeSleepsAndAJobWakesIt(RealCluster cluster) {
        String partita = cluster.sh("command -v partita");
        cluster.write("off", """
                #!/bin/sh
                kill "$(%s ps --home %s | awk -v node="$1" '$1 == "mom" && $2 == node { print $3 }')"
                """.formatted(partita, cluster.home));
        cluster.write("on", """
                #!/bin/sh
                until [ -e "${0%%/*}/booted" ]; do sleep 0.1; done
                exec %s up --home %s
                """.formatted(partita, cluster.home));
        cluster.sh("chmod 755 off on");
        ProcessHandle mom = cluster.daemons("mom").get("node2");
        try {
            cluster.qmgr(
                    "set node node2 poweroff_eligible = True",
                    "set server power_sleep_command = " + cluster.work.resolve("off"),
                    "set server power_wake_command = " + cluster.work.resolve("on"),
                    "set server power_idle_time = 1");
            RealCluster.eventually(() -> assertThat(cluster.sh("pbsnodes node2"))
                    .contains("state = sleep")
                    .doesNotContain("falling asleep"));
            RealCluster.eventually(() -> assertThat(OsProcesses.isGone(mom)).isTrue());
            cluster.qmgr("set server power_idle_time = 3600");

            String job = cluster.submitSleepJob("-l select=1:vnode=node2");
            RealCluster.eventually(
                    () -> assertThat(cluster.attribute(job, "comment")).contains("sleeping nodes to wake"));
            RealCluster.eventually(
                    () -> assertThat(cluster.sh("pbsnodes node2")).contains("comment = waking"));
            cluster.write("booted", "");

            cluster.awaitStates("R", job);
            assertThat(cluster.sh("partita report nodes --node node2 -F csv"))
                    .containsPattern("asleep_hours.*\\s+node2,[^,]*,[^,]*,[^,]*,0\\.\\d+,");
        } finally {
            cluster.write("booted", "");
            cluster.qmgr("unset server power_idle_time", "unset node node2 poweroff_eligible");
            RealCluster.eventually(
                    () -> assertThat(cluster.sh("pbsnodes node2")).doesNotContain("sleep", "down"));
            cluster.qmgr("unset server power_sleep_command", "unset server power_wake_command");
            cluster.deleteAllJobs();
        }
    }
}
