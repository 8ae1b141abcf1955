package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/** Times the dashboard's requests with 100,000 jobs queued, and again once they have all finished. */
class DashboardBenchmark {
    private static final int JOBS = 100_000;
    private static final int BULK = 1000;
    private static final int ROUNDS = 21;
    private static final String PAGE =
            "jobs?newest_first=1&limit=50&history=1&fields=Job_Name,euser,queue,job_state,Resource_List,resources_used,ctime,Exit_status,comment,parent";

    @Test
    void aHundredThousandJobs() {
        try (RealCluster cluster = RealCluster.started("--nodes 2 --ncpus 4")) {
            RestTestClient rest = RestTestClient.of(cluster);
            cluster.awaitStates("R", cluster.submitSleepJob("-l select=2:ncpus=4,walltime=1:00:00"));
            for (int first = 0; first < JOBS; first += BULK) {
                String jobs = IntStream.range(first, first + BULK)
                        .mapToObj(
                                "{'command': ['/bin/true'], 'attributes': {'Job_Name': 'step-%06d'}, 'resources': {'walltime': 600}}"
                                        ::formatted)
                        .collect(Collectors.joining(",", "{'jobs': [", "]}"));
                assertThat(rest.send("POST", "jobs/bulk", jobs).text()).doesNotContain("error");
            }
            measure(rest, "queued");

            cluster.qmgr("set server scheduling=false");
            for (int first = 1; first <= JOBS; first += BULK) {
                String ids = IntStream.range(first, first + BULK)
                        .mapToObj("'%d'"::formatted)
                        .collect(Collectors.joining(",", "{'quiet': true, 'ids': [", "]}"));
                assertThat(rest.send("POST", "jobs/delete", ids).json().get("errors"))
                        .isEmpty();
            }
            measure(rest, "finished");
        }
    }

    private static void measure(RestTestClient rest, String state) {
        time(rest, state + ", first page", PAGE, "step-099999");
        time(rest, state + ", search for the oldest", PAGE + "&search=step-000000", "step-000000");
        time(rest, state + ", timeline", "schedulers/default/timeline", "RUNNING");
        time(rest, state + ", overview", "overview", "workq");
    }

    private static void time(RestTestClient rest, String what, String path, String expected) {
        long[] nanos = LongStream.generate(() -> {
                    long began = System.nanoTime();
                    assertThat(rest.get(path).text()).contains(expected);
                    return System.nanoTime() - began;
                })
                .limit(ROUNDS)
                .sorted()
                .toArray();
        System.out.printf(
                "%s: median %d ms%n", what, Duration.ofNanos(nanos[ROUNDS / 2]).toMillis());
    }
}
