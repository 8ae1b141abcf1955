package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class JobTreeSystemTest {
    private static final Path EXAMPLES = Path.of("../config/src/main/installation/share/examples");

    private final RealCluster cluster;

    JobTreeSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void deleteJobs() {
        cluster.deleteAllJobs();
    }

    @Test
    void wholeNodeParentsWaitForWholeNodeChildren() {
        cluster.write("tree.sh", """
                #PBS -S /bin/sh -o /dev/null -e /dev/null -l ncpus=4 -N tree
                cd "$PBS_O_WORKDIR"
                [ "$DEPTH" = 0 ] && exit
                qsub -v DEPTH=$((DEPTH - 1)) tree.sh && qsub -v DEPTH=$((DEPTH - 1)) tree.sh && qwait
                """);
        String root = cluster.sh("qsub -W adopt=true -v DEPTH=2 tree.sh").strip();
        cluster.sh("qwait " + root);
        assertThat(cluster.sh("qstat -x --tree " + root)
                        .lines()
                        .skip(2)
                        .map(row -> row.replaceFirst("\\S.* F .* ", "")))
                .containsExactly("7/7", "  3/3", "    1/1", "    1/1", "  3/3", "    1/1", "    1/1");
    }

    @Test
    void aWaitingJobsClockStandsStillAndItsTokenEndsWithIt() {
        cluster.write("wait.sh", """
                #PBS -S /bin/sh -o wait.out -j oe -l walltime=600
                cd "$PBS_O_WORKDIR"
                echo "$PARTITA_TOKEN" >job.token
                qsub -W parent=$PBS_JOBID -o /dev/null -e /dev/null -- /bin/sleep 600 >child.id
                qwait || echo "qwait said $?"
                """);
        long began = System.nanoTime();
        String parent = cluster.sh("qsub wait.sh").strip();
        cluster.awaitStates("S", parent);
        // The walltime is short only while the job waits, because entering and leaving the wait is slow on a loaded
        // host.
        long limit = Duration.ofNanos(System.nanoTime() - began).toSeconds() + 2;
        cluster.sh("qalter -l walltime=" + limit + " " + parent);
        RestTestClient asJob = new RestTestClient(
                cluster.url(),
                List.of("Authorization", "Bearer " + cluster.read("job.token").strip()));
        assertThat(asJob.get("/api/v1/jobs/" + parent).json().path("comment").asText())
                .endsWith("having given back its CPUs");

        cluster.sh("qsub -S /bin/sh -W block=true -o /dev/null -e /dev/null -- /bin/sleep 2.5");
        cluster.sh("qalter -l walltime=600 " + parent);
        cluster.sh("qdel $(cat child.id); qwait " + parent);
        assertThat(cluster.read("wait.out")).isEqualTo("qwait: failed: " + cluster.read("child.id") + "qwait said 1\n");
        assertThat(asJob.get("/api/v1/jobs/" + parent).status()).isEqualTo(401);
        assertThat(cluster.attempt("qwait $(cat child.id)").status()).isEqualTo(1);
        assertThat(cluster.attempt("qwait 99999999").status()).isEqualTo(153);
        assertThat(cluster.attempt("qwait").output()).contains("outside a job");
    }

    @Test
    void computingWhileWaitingUsesUpWalltime() {
        String job = cluster.sh(
                        "echo 'qsub -W parent=$PBS_JOBID -o /dev/null -j oe -- /bin/sleep 600; qwait & while :; do :; done' | qsub -S /bin/sh -l walltime=600 -o /dev/null -j oe")
                .strip();
        // The walltime is lowered only now, because otherwise the job could be killed before it has a child.
        cluster.awaitStates("S", job);
        cluster.sh("qalter -l walltime=1 " + job);
        cluster.awaitStates("B", job);
        assertThat(cluster.attribute(job, "comment")).contains("exceeded resource walltime");
    }

    @Test
    void waitingForAHeldChildUsesUpWalltime() {
        String job = cluster.sh(
                        "echo 'qsub -W parent=$PBS_JOBID -h -- /bin/true; qwait' | qsub -S /bin/sh -l walltime=600 -o /dev/null -j oe")
                .strip();
        cluster.awaitStates("S", job);
        cluster.sh("qalter -l walltime=2 " + job);
        cluster.awaitStates("B", job);
        assertThat(cluster.attribute(job, "Exit_status")).isEqualTo("-29");
    }

    @Test
    void holdReleaseAndDeleteReachTheSubtree() {
        String root = cluster.submitSleepJob("-l ncpus=99");
        String child = cluster.submitSleepJob("-l ncpus=99 -W parent=" + root);
        String grandchild = cluster.submitSleepJob("-l ncpus=99 -W parent=" + child);
        cluster.sh("qhold " + root + "; qrls " + child);
        assertThat(cluster.states(root, child, grandchild)).isEqualTo("HQQ");
        cluster.sh("qdel " + root);
        assertThat(cluster.states(root, child, grandchild)).isEqualTo("FFF");
    }

    @ParameterizedTest
    @CsvSource({"python3,tree.py,import sys", "Rscript,tree.R,library(curl); library(jsonlite)"})
    void theExamplesRunTheirTrees(String program, String example, String probe) throws IOException {
        Assumptions.assumeTrue(
                cluster.attempt("echo '" + probe + "' | " + program + " -").status() == 0, program + " is installed");
        cluster.write(example, Files.readString(EXAMPLES.resolve(example)));
        assertThat(cluster.sh("eval \"$(partita env)\"; PARTITA_TOKEN=$(partita token create) " + program + " "
                        + example + " 30000"))
                .isEqualTo("3245");
    }
}
