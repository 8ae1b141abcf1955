package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Tests qwhy, dry runs, partita policy and pbsfs on a real cluster. */
@ExtendWith(SharedFixtures.class)
class SchedulingExplanationSystemTest {
    private final RealCluster cluster;

    SchedulingExplanationSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void restore() {
        cluster.deleteAllJobs();
        cluster.qmgr("unset sched default resource_group");
        cluster.sh("pbsfs -e");
    }

    @Test
    void aWaitIsExplainedAndTheAdviceWorks() {
        cluster.awaitStates("R", cluster.submitSleepJob("-l select=2:ncpus=3,walltime=630"));
        String top = cluster.submitSleepJob("-l select=2:ncpus=4,walltime=600");
        String dryRun = cluster.sh("qsub --dry-run -l walltime=3000 -- /bin/true");
        String why = cluster.sh("qwhy " + cluster.submitSleepJob("-l walltime=3000"));

        assertThat(List.of(dryRun, why))
                .allSatisfy(text ->
                        assertThat(text).contains("2 of 2 in line", "delay top job " + top, "Start:     in 00:"));
        assertThat(cluster.sh("qselect -s Q").lines()).hasSize(2);
        cluster.awaitStates(
                "R", cluster.submitSleepJob(why.replaceAll("(?s).*with (-l \\S+) it would start now.*", "$1")));
        // Retry, because the statistics are left out if the scheduler takes two seconds to answer.
        RealCluster.eventually(
                () -> assertThat(cluster.sh("partita policy")).contains("backfill_depth = 1", "1 top job"));
    }

    @Test
    void managersChangeFairshareAndAnyoneReadsIt() {
        cluster.write("tree", "ann 2 root 30\nben 3 root 10\n");
        cluster.sh("pbsfs --load tree && pbsfs -s ann 1000 && pbsfs -s ben 10");
        assertThat(cluster.sh("pbsfs -c ann ben")).isEqualTo("ben");

        RestTestClient user = RestTestClient.vouchingFor(cluster, "ben");
        String fairshare = "schedulers/default/fairshare";
        assertThat(user.get(fairshare).json().at("/tree/2/fairshare_perc").asDouble())
                .isEqualTo(0.6);
        assertThat(user.send("POST", fairshare + "/decay", "").status()).isEqualTo(403);
        assertThat(RestTestClient.of(cluster)
                        .send("POST", fairshare + "/usage", "{'entity':'ann'}")
                        .status())
                .isEqualTo(400);
    }
}
