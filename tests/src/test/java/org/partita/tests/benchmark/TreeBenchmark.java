package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;

/** Runs a tree of 10,000 real jobs on 8 CPUs, and kills the server in the middle. */
class TreeBenchmark {
    @Test
    void tenThousandJobsEachRunOnceAcrossARestart() {
        try (RealCluster cluster = RealCluster.started("--nodes 2 --ncpus 4")) {
            cluster.write("tree.sh", """
                    #PBS -S /bin/sh -o /dev/null -e /dev/null
                    cd "$PBS_O_WORKDIR"
                    case $NODE in
                      *.*.*) ;;
                      *.*) for i in $(seq 100); do qsub -v NODE=$NODE.$i tree.sh || exit; done; qwait || exit ;;
                      *) for i in $(seq 99); do qsub -v NODE=$NODE.$i tree.sh || exit; done; qwait || exit ;;
                    esac
                    echo $NODE >>ran
                    """);
            long began = System.nanoTime();
            String root =
                    cluster.sh(": >ran; qsub -W adopt=true -v NODE=0 tree.sh").strip();
            await().atMost(Duration.ofMinutes(10))
                    .until(() -> cluster.read("ran").lines().count() > 3000);
            cluster.kill("server");
            cluster.sh("partita up");
            await().atMost(Duration.ofMinutes(20))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> cluster.states(root).equals("F"));
            System.out.printf("10,000 jobs in %.0f s%n", (System.nanoTime() - began) / 1e9);
            assertThat(cluster.attribute(root, "Exit_status")).isEqualTo("0");
            assertThat(cluster.read("ran").lines().toList()).hasSize(10_000).doesNotHaveDuplicates();
        }
    }
}
