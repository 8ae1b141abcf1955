package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Api;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/** Tests a runaway submit loop against daemons with small heaps. */
class HeapExhaustionTest {
    private static String options(String role, String heap) {
        return "PARTITA_" + role + "_JAVA_OPTIONS='-Xms16m -Xmx" + heap + " -XX:TieredStopAtLevel=1' ";
    }

    private static String unlikeJobs(int page) {
        return IntStream.rangeClosed(page * 1000 + 1, page * 1000 + 1000)
                .mapToObj("{'script': 'true', 'resources': {'ncpus': 2, 'walltime': %d}}"::formatted)
                .collect(Collectors.joining(",", "{'jobs': [", "]}"));
    }

    @Test
    void theSmallestHeapRefusesAFloodAndWhatWasAcceptedLoadsAgain() {
        try (RealCluster cluster =
                RealCluster.started(options("SERVER", "128m") + options("SCHED", "80m"), "--ncpus 1")) {
            Map<String, ProcessHandle> scheds = cluster.daemons("sched");
            RestTestClient rest = RestTestClient.of(cluster);
            assertThat(IntStream.range(0, 20)
                            .mapToObj(page -> rest.send("POST", Api.BULK, unlikeJobs(page))
                                    .text())
                            .filter(answer -> answer.contains("has no room"))
                            .findFirst())
                    .isPresent();
            String accepted = cluster.sh("qselect | wc -l");

            cluster.kill("server");
            assertThat(cluster.attempt(options("SERVER", "16m") + "partita up").output())
                    .containsPattern("server did not start: its heap is too small.*PARTITA_SERVER_JAVA_OPTIONS");
            cluster.sh(options("SERVER", "128m") + "partita up");
            assertThat(cluster.sh("qselect | wc -l")).isEqualTo(accepted);
            assertThat(cluster.attempt("qsub -l walltime=100000 job.sh").output())
                    .contains("scheduler default's heap of 77 MiB has no room", "PARTITA_SCHED_JAVA_OPTIONS");
            assertThat(cluster.daemons("sched")).isEqualTo(scheds);
        }
    }
}
