package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.json.Json;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

/** Tests a job's life from the commands through every real process. */
@ExtendWith(SharedFixtures.class)
class JobLifecycleSystemTest {
    private final RealCluster cluster;

    JobLifecycleSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void deleteJobs() {
        cluster.deleteAllJobs();
    }

    @Test
    void aScriptRunsWithItsDirectivesAndFindsTheCommands() {
        cluster.write("life.sh", """
                #!/bin/sh
                #PBS -N life -j oe -o life.out
                #PBS -l select=2:ncpus=3:mpiprocs=2,place=scatter
                echo $PBS_JOBNAME $NCPUS $GREETING $(cat "$PBS_NODEFILE") $(qselect -s R)
                exit 3
                """);
        var result = cluster.attempt("qsub -W block=true -v GREETING=hello life.sh");
        String job = result.output().strip();
        assertThat(result.status()).isEqualTo(3);
        assertThat(cluster.read("life.out")).endsWith("life 3 hello node1 node1 node2 node2 " + job + "\n");
        assertThat(cluster.attribute(job, "exec_vnode")).isEqualTo("(node1:ncpus=3)+(node2:ncpus=3)");
        assertThat(cluster.attempt("qstat " + job).status()).isEqualTo(35);
    }

    @Test
    void aWaitingJobSaysWhyAndOnlyAJobThatCannotDelayItPasses() {
        String first = cluster.submitSleepJob("-l select=2:ncpus=3,walltime=600");
        cluster.awaitStates("R", first);
        String top = cluster.submitSleepJob("-l select=2:ncpus=4,walltime=600");
        String longer = cluster.submitSleepJob("-l walltime=3000");
        String shorter = cluster.submitSleepJob("-l walltime=60");
        cluster.awaitStates("QQR", top, longer, shorter);
        eventually(() -> assertThat(cluster.attribute(longer, "comment")).contains("top job"));
        assertThat(cluster.attribute(top, "comment")).startsWith("Not Running: Insufficient amount of resource: ncpus");

        cluster.sh("qdel " + first + " " + shorter);
        cluster.awaitStates("FRQ", first, top, longer);
        assertThat(cluster.attribute(first, "Exit_status")).isEqualTo("271");
    }

    @Test
    void walltimeEndsAJobAndTheCommentSaysSo() {
        String job = cluster.submitSleepJob("-l walltime=1");
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "Exit_status")).isEqualTo("-29");
        assertThat(cluster.attribute(job, "comment")).endsWith("exceeded resource walltime");
    }

    @Test
    void aHeldJobStartsWhenReleased() {
        String job = cluster.submitSleepJob("-h");
        assertThat(cluster.sh("qselect -s H")).isEqualTo(job);
        cluster.sh("qrls " + job);
        cluster.awaitStates("R", job);
        assertThat(cluster.sh("pbsnodes node1")).contains("jobs = " + job + "/0");
    }

    @Test
    void aPartitionGetsItsOwnSchedulerProcess() {
        cluster.qmgr(
                "create queue qp queue_type=execution,enabled=true,started=true,partition=p",
                "set node node2 partition=p");
        String job = cluster.submitSleepJob("-q qp");
        assertThat(cluster.attribute(job, "comment")).isEqualTo("Not Running: Partition p has no scheduler");
        cluster.qmgr("create sched sp partition=p,scheduling=true");
        cluster.awaitStates("R", job);
        assertThat(cluster.attribute(job, "exec_host")).isEqualTo("node2/0");
        assertThat(cluster.daemons("sched")).containsOnlyKeys("default", "sp");
        assertThat(cluster.attempt("pbs_sched -I sp").output()).contains("already");

        cluster.deleteAllJobs();
        cluster.qmgr("delete sched sp", "delete queue qp", "unset node node2 partition", "delete partition p");
        eventually(() -> assertThat(cluster.daemons("sched")).containsOnlyKeys("default"));
    }

    @Test
    void anyValueReachesTheJobAndReadsBackFromJsonAsAString() {
        String function = "() {  echo \"a,b\" 'c\\d'\n}";
        cluster.write("function", function);
        String job = cluster.sh(
                "env \"BASH_FUNC_f%%=$(cat function)\" qsub -W block=true -N 007 -o values.out -e /dev/null -V"
                        + " -v \"A='A,B,C,D',B=005,C=.123,D=123.,E=-00\" -- /usr/bin/printenv BASH_FUNC_f%% A B C D E");
        List<String> values = List.of(function, "A,B,C,D", "005", ".123", "123.", "-00");
        assertThat(cluster.read("values.out")).endsWith(String.join("\n", values) + "\n");

        JsonNode shown = Json.read(cluster.sh("qstat -xft -F json " + job), JsonNode.class)
                .get("Jobs")
                .get(job);
        assertThat(shown.get("Job_Name").textValue()).isEqualTo("007");
        assertThat(Stream.of("BASH_FUNC_f%%", "A", "B", "C", "D", "E")
                        .map(name -> shown.get("Variable_List").get(name).textValue()))
                .containsExactlyElementsOf(values);
    }

    @Test
    void aBurstOfShortJobsAllRunWhileTheQueueIsPolled() {
        cluster.write("burst.sh", """
                while [ ! -e burst.done ]; do qstat -f >/dev/null || echo qstat failed; done &
                seq 200 | xargs -P 8 -I{} qsub -z -N burst -S /bin/sh -o /dev/null -e /dev/null -- /bin/true
                touch burst.done
                wait
                """);
        assertThat(cluster.sh("sh burst.sh")).isEmpty();
        eventually(() -> assertThat(cluster.sh("qselect -N burst")).isEmpty());
        assertThat(cluster.sh("qstat -xf $(qselect -x -N burst) | grep -c 'Exit_status = 0'"))
                .isEqualTo("200");
    }
}
