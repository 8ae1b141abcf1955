package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class LimitsAndAccessTest {
    @Test
    void whatIsPrintedReplaysToTheSameState(RealCluster cluster) {
        String print = "qmgr -c 'print queue kept; print sched kept; print access kept'";
        String delete = "qmgr -c 'delete queue kept; delete sched kept; delete access kept'";
        cluster.write("site.qmgr", """
    create queue kept queue_type=e, max_run="[u:PBS_GENERIC=2],[g:lab staff=4]", acl_users="-bob,*@*"
    set queue kept max_queued_res.mem="[u:bob=2gb],[o:PBS_ALL=1tb]", acl_user_enable=true
    create sched kept job_sort_key="ncpus high prime,mem low", resource_group="lab 1 root 5,alice 2 lab 5"
    set sched kept job_sort_formula="max(ncpus, 2) ** 2", fair_share="true prime,false non_prime"
    create access kept nodes_with.host=nowhere, acl_groups="lab,staff"
    """);
        cluster.sh("qmgr <site.qmgr");
        String printed = cluster.sh(print + " | tee saved.qmgr");
        assertThat(printed).contains("max_queued_res.mem += [u:bob=2gb]", "resource_group += \"alice 2 lab 5\"");
        assertThat(cluster.sh(delete + " && qmgr -z <saved.qmgr && " + print)).isEqualTo(printed);
        assertThat(cluster.sh("qstat -Qf kept"))
                .contains("max_run = [g:lab staff=4]\n    max_run = [u:PBS_GENERIC=2]\n");
        assertThat(cluster.sh("qstat -Qf -F json kept"))
                .containsOnlyOnce("\"max_run\"")
                .contains("\"[o:PBS_ALL=1tb],[u:bob=2gb]\"");
        assertThat(cluster.attempt("qmgr -c 'set queue kept max_run=5'").status())
                .isEqualTo(4);
        cluster.sh(delete);
    }

    @Test
    void aLimitThatWasAddedToIsOneKeyInJson(RealCluster cluster) {
        cluster.qmgr(
                "create queue joined max_queued=[u:a=1]",
                "set queue joined max_queued+=[u:b=2]",
                "set queue joined max_queued+=[u:c=3]");
        String json = cluster.sh("qstat -Qf -F json joined");
        cluster.qmgr("delete queue joined");
        assertThat(json).containsOnlyOnce("\"max_queued\"").contains("\"[u:a=1],[u:b=2],[u:c=3]\"");
    }

    @Test
    void limitsAndRulesHoldJobsBackUntilTheyAreLifted(RealCluster cluster) {
        cluster.qmgr(
                "create access kept nodes_with.ncpus=1, acl_projects=lab",
                "set server max_run=[p:lab=1], max_queued=[u:PBS_GENERIC=3]");
        String outsider = cluster.submitSleepJob("");
        String first = cluster.submitSleepJob("-P lab -W group_list=$(id -gn)");
        String second = cluster.submitSleepJob("-P lab");
        assertThat(cluster.attempt("qsub job.sh").status()).isEqualTo(38);
        cluster.awaitStates("QRQ", outsider, first, second);
        eventually(() -> {
            assertThat(cluster.attribute(outsider, "comment")).contains("kept for other users");
            assertThat(cluster.attribute(second, "comment")).contains("job limit reached for project lab");
        });
        assertThat(cluster.attribute(first, "egroup")).isEqualTo(cluster.sh("id -gn"));
        cluster.qmgr("delete access kept", "unset server max_run, max_queued");
        cluster.awaitStates("RRR", outsider, first, second);
        cluster.deleteAllJobs();
    }
}
