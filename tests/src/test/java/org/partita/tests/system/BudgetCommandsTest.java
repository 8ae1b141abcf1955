package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class BudgetCommandsTest {
    @Test
    void aNewBudgetCountsEarlierRunsAndAJobBehindItIsIneligible(RealCluster cluster) {
        cluster.sh("qsub -W block=true -P recounted -l select=1:ncpus=0 -o /dev/null -e /dev/null -- /bin/true");
        try {
            cluster.qmgr(
                    "set server eligible_time_enable = True",
                    "create budget once project=recounted, amount=1, formula=ncpus");
            assertThat(cluster.sh("partita budget")).containsPattern("p:recounted +1\\S* +1\\S* +0");
            cluster.qmgr("set budget once period = year");
            assertThat(cluster.sh("partita budget")).containsPattern("p:recounted +1\\S* +1\\S* +0");

            String job = cluster.submitSleepJob("-P recounted");
            RealCluster.eventually(
                    () -> assertThat(cluster.sh("qstat -f " + job)).contains("accrue_type = 1", "Budget once"));
        } finally {
            cluster.deleteAllJobs();
            cluster.qmgr("delete budget once", "unset server eligible_time_enable");
        }
    }
}
