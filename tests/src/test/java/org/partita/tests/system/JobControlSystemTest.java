package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class JobControlSystemTest {
    @Test
    void signalsMessagesAndANewWalltimeReachARunningJob(RealCluster cluster) {
        cluster.write("told.sh", "#!/bin/sh\ntrap 'echo caught' USR1\necho ready\nwhile :; do sleep 1; done\n");
        String job = cluster.sh("qsub -S /bin/sh -l walltime=600 -o told.out -e told.err told.sh");
        eventually(() -> assertThat(cluster.read("told.out")).isEqualTo("ready\n"));
        cluster.sh("qmsg -O '100%s out' " + job + " && qmsg 'to err' " + job + " && qsig -s SIGUSR1 " + job);
        eventually(() -> assertThat(cluster.read("told.out")).isEqualTo("ready\n100%s out\ncaught\n"));
        cluster.sh("qalter -l walltime=1 -o next.out " + job);
        cluster.awaitStates("F", job);
        assertThat(cluster.read("told.err")).contains("to err\n", "exceeded limit 1\n");
        assertThat(cluster.attribute(job, "Output_Path")).endsWith(cluster.work + "/next.out");
    }

    @Test
    void theServersDefaultArgumentsFillWhatQsubLeavesOpen(RealCluster cluster) {
        try {
            cluster.qmgr("set server default_qsub_arguments=\"-h -A site -P site -v SITE=1\"");
            String job = cluster.sh("qsub -P own -c n -f -u $(id -un) -W run_count=3 job.sh");
            assertThat(cluster.sh("qstat -fw " + job))
                    .contains("job_state = H", "Account_Name = site", "project = own", "SITE=1", "run_count = 3");
            assertThat(cluster.sh("qselect -c .ne.u")).isEqualTo(job);
            assertThat(cluster.attempt("qsub -u somebody job.sh").output()).contains("Bad UID");
            cluster.qmgr("set server default_qsub_arguments=\"-j x\"");
            assertThat(cluster.attempt("qsub job.sh").output())
                    .contains("default_qsub_arguments is wrong: illegal -j value");
        } finally {
            cluster.qmgr("unset server default_qsub_arguments");
            cluster.deleteAllJobs();
        }
    }
}
