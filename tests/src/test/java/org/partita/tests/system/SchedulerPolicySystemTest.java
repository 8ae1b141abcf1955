package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.fixture.ProcessStateProbe;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

/**
 * Checks that a scheduling policy takes effect all the way from its files, through the server, to a job's processes.
 */
@ExtendWith(SharedFixtures.class)
class SchedulerPolicySystemTest {
    private final RealCluster cluster;

    SchedulerPolicySystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void restore() {
        cluster.deleteAllJobs();
        configure("", "preempt_order = SCR");
        eventually(() -> assertThat(cluster.sh("qmgr -c 'list sched default'")).doesNotContain("comment", "seats"));
        cluster.attempt("qmgr -c 'delete queue express'");
        cluster.attempt("qmgr -c 'delete resource seats'");
    }

    @Test
    void anExpressJobSuspendsRequeuesOrDeletesAsSchedConfigSays() {
        cluster.qmgr("create queue express queue_type=execution,enabled=true,started=true,priority=150");
        cluster.write("victim.sh", "#!/bin/sh\necho $$ >$PBS_O_WORKDIR/victim.pid; exec sleep 600\n");
        String victim = cluster.sh("qsub -S /bin/sh -o /dev/null -e /dev/null -l select=2:ncpus=4 victim.sh");
        eventually(() -> assertThat(cluster.attempt("cat victim.pid").output()).matches("\\d+\\s*"));
        long pid = Long.parseLong(cluster.sh("cat victim.pid"));

        String express = cluster.submitSleepJob("-q express");
        cluster.awaitStates("SR", victim, express);
        eventually(() -> assertThat(ProcessStateProbe.isSuspended(pid)).isTrue());
        cluster.sh("qdel " + express);
        eventually(() -> assertThat(ProcessStateProbe.isSuspended(pid)).isFalse());

        configure("preempt_order: R", "preempt_order = R");
        express = cluster.submitSleepJob("-q express");
        cluster.awaitStates("QR", victim, express);
        cluster.sh("qdel " + express);
        cluster.awaitStates("R", victim);

        configure(
                "preempt_order: D\\nfair_share: perhaps",
                "comment = sched_config line 2: fair_share: expected True or False");
        assertThat(cluster.sh("partita policy")).contains("preempt_order = R", "sched_config line 2");
        configure("preempt_order: D", "preempt_order = D");
        express = cluster.submitSleepJob("-q express");
        cluster.awaitStates("FR", victim, express);
        assertThat(cluster.attribute(victim, "Exit_status")).isEqualTo("271");
        assertThat(cluster.attribute(victim, "run_count")).isEqualTo("2");
    }

    @Test
    void aSitesProgramSaysHowManyLicencesAreFree() {
        cluster.qmgr("create resource seats type=long");
        cluster.write("seats", "1");
        configure(
                "server_dyn_res_interval: 1\\nserver_dyn_res: \"seats !/bin/cat " + cluster.work + "/seats\"",
                "seats !");
        String job = cluster.submitSleepJob("-l seats=2");
        eventually(() -> assertThat(cluster.attribute(job, "comment")).endsWith("seats (R: 2 A: 1 T: 1)"));
        cluster.write("seats", "2");
        cluster.awaitStates("R", job);
    }

    @Test
    void theLiveQueueIsSimulatedUnderAnotherPolicyAndLeftAlone() {
        String running = cluster.submitSleepJob("-l select=2:ncpus=4 -l walltime=1000");
        String slow = cluster.submitSleepJob("-l select=2:ncpus=4 -l walltime=600");
        String quick = cluster.submitSleepJob("-l select=2:ncpus=4 -l walltime=60");
        cluster.awaitStates("RQQ", running, slow, quick);

        assertThat(cluster.sh("partita simulate --live --set 'job_sort_key=walltime LOW'"))
                .containsPattern(quick + " .* -00:10:00")
                .containsPattern(slow + " .* \\+00:01:00");
        assertThat(cluster.sh("qmgr -c 'list sched default'")).doesNotContain("walltime LOW");
    }

    private void configure(String lines, String listed) {
        cluster.sh("cd $PBS_HOME/sched_priv && printf '" + lines + "\\n' >sched_config && kill -HUP $(cat sched.lock)");
        eventually(() -> assertThat(cluster.sh("qmgr -c 'list sched default'")).contains(listed));
    }
}
