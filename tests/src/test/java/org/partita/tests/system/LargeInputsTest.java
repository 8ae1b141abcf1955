package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.Api;
import org.partita.core.error.InputLimit;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/**
 * Tests the main input limits with inputs just under and far over them. The shared cluster's daemons have small heaps,
 * and exit if they run out of memory.
 */
@ExtendWith(SharedFixtures.class)
class LargeInputsTest {
    private static final int MIB = 1 << 20;
    private static final String QSUB = "qsub -S /bin/sh -j oe -o large.out ";
    /** How many inputs are sent concurrently. Try more with -Dlarge=100. */
    private static final int AT_ONCE = Integer.getInteger("large", 3);

    private final RealCluster cluster;
    private final RestTestClient rest;
    private final List<ProcessHandle> daemons;

    LargeInputsTest(RealCluster cluster) {
        this.cluster = cluster;
        rest = RestTestClient.vouchingFor(cluster, System.getProperty("user.name"));
        daemons = heapLimitedDaemons();
        cluster.sh("qselect -x >earlier");
    }

    private List<ProcessHandle> heapLimitedDaemons() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info()
                        .commandLine()
                        .filter(line -> line.contains("-Xmx512m") && line.contains("-Dpartita.exec=" + cluster.home))
                        .isPresent())
                .toList();
    }

    @AfterEach
    void noDaemonHasEnded() {
        assertThat(daemons).hasSizeGreaterThanOrEqualTo(5).allMatch(ProcessHandle::isAlive);
        cluster.deleteAllJobs();
        // Purge these jobs from history, where they would slow other tests' listings.
        cluster.sh("qselect -x | grep -vxFf earlier | xargs -r qdel -x");
    }

    private void assertRefused(String line, InputLimit limit) {
        ProgramResult result = cluster.attempt(line);
        assertThat(result.output()).contains(limit.refusal().line()).hasSizeLessThan(500);
        assertThat(result.status()).isNotZero();
    }

    private static void assertRefused(RestTestClient.Response response, InputLimit limit) {
        assertThat(response.text()).contains(limit.refusal().line()).hasSizeLessThan(500);
        assertThat(response.status()).isEqualTo(413);
    }

    private static String padded(String start, int bytes) {
        return start + "#".repeat(bytes - start.length());
    }

    private static String held(String fields) {
        return "{'attributes': {'Hold_Types': 'u'}, " + fields + "}";
    }

    private static String variables(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "'V" + i + "': '" + "v".repeat(100_000) + "'")
                .collect(Collectors.joining(", ", "'variables': {", "}"));
    }

    @Test
    void script() {
        cluster.write("large.sh", padded("wc -c <\"$0\"; exit\n", InputLimit.SCRIPT_BYTES.max()));
        cluster.sh(QSUB + "-W block=true -J 1-" + AT_ONCE + " large.sh");
        assertThat(cluster.read("large.out")).startsWith(InputLimit.SCRIPT_BYTES.max() + "\n");
        assertRefused("yes | qsub", InputLimit.SCRIPT_BYTES);
        assertRefused(rest.send("POST", "jobs", "{'script': '" + padded("", 30 * MIB) + "'}"), InputLimit.SCRIPT_BYTES);
    }

    @Test
    void environment() {
        String out = cluster.work.resolve("large.out").toString();
        String job = rest.submit(
                "{'script': '#PBS -S /bin/sh -j oe -o localhost:" + out + "\\necho ${#V19}', " + variables(20) + "}");
        assertThat(rest.get("jobs/" + job + "?wait=50&fields=Exit_status").text())
                .contains("\"Exit_status\":0");
        assertThat(cluster.read("large.out")).endsWith("100000\n");
        assertRefused(
                rest.send("POST", "jobs", held("'command': ['true'], " + variables(200))),
                InputLimit.ENVIRONMENT_BYTES);
        String many =
                IntStream.range(0, 50_000).mapToObj(i -> "'V" + i + "': ''").collect(Collectors.joining(","));
        assertRefused(
                rest.send("POST", "jobs", held("'command': ['true'], 'variables': {" + many + "}")),
                InputLimit.VARIABLES);
    }

    @Test
    void aListingOfLargeEnvironments() {
        int count = 2 * AT_ONCE;
        String array = rest.submit("{'script': '#PBS -h -J 1-" + count + "', " + variables(20) + "}");
        IntStream.range(0, count).forEach(i -> rest.submit(held("'command': ['true'], " + variables(20))));
        assertThat(array).contains("[]");
        assertThat(cluster.sh("qstat -ft -F json | grep -c '\"V19\"'")).isEqualTo(Integer.toString(2 * count + 1));
    }

    @Test
    void severalOfTheLargestRequestsAtOnce() {
        String body = held("'script': '" + padded("", InputLimit.SCRIPT_BYTES.max()) + "', " + variables(20));
        String largest = body + " ".repeat(InputLimit.REQUEST_BYTES.max() - body.length());
        ExecutorService senders = Executors.newFixedThreadPool(Math.min(AT_ONCE, 16));
        try {
            Stream.generate(() -> CompletableFuture.supplyAsync(() -> rest.submit(largest), senders))
                    .limit(AT_ONCE)
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            senders.shutdown();
        }
        assertRefused(
                rest.send("POST", "jobs", "{'command': [" + "'a',".repeat(8_000_000) + "'a']}"),
                InputLimit.REQUEST_JSON_TOKENS);
        String post = " | curl -sS -H \"Authorization: Bearer $(partita token create --expires 60s)\" -X POST -T - "
                + cluster.url() + Api.JOBS;
        assertThat(cluster.attempt("head -c 200M /dev/zero" + post).output())
                .contains(InputLimit.REQUEST_BYTES.refusal().line());
    }

    @Test
    void array() {
        String array = cluster.sh(QSUB + "-J 1-1000000%1 -- /bin/sleep 600");
        eventually(() -> assertThat(cluster.attribute("'" + array + "'", "array_state_count"))
                .contains("Queued:999999", "Running:1"));
        assertRefused("qsub -J 1-100000000 job.sh", InputLimit.ARRAY_SIZE);
    }

    @Test
    void select() {
        String job = cluster.sh("qsub -l select=100000:ncpus=1 job.sh");
        eventually(() -> assertThat(cluster.attribute(job, "comment")).contains("ncpus"));
        assertRefused("qsub -l select=2000000000:ncpus=1 job.sh", InputLimit.SELECT_CHUNKS);
        assertRefused(
                rest.send("POST", "jobs", "{'script': '', 'resources': {'select': '" + "1+".repeat(400_000) + "1'}}"),
                InputLimit.SELECT_CHUNKS);
    }

    @Test
    void tree() {
        long first = Long.parseLong(rest.submit(held("'command': ['true']")).replaceFirst("\\..*", ""));
        JsonNode results = null;
        // Nothing else submits meanwhile, so each job's parent has the preceding job number.
        for (long from : List.of(first, first + 1000)) {
            results = rest.send(
                            "POST",
                            "jobs/bulk",
                            LongStream.range(from, from + 1000)
                                    .mapToObj(parent ->
                                            "{'command': ['true'], 'attributes': {'Hold_Types': 'u', 'parent': '"
                                                    + parent + "'}}")
                                    .collect(Collectors.joining(",", "{'jobs': [", "]}")))
                    .json();
        }
        assertThat(results.toString()).contains(InputLimit.TREE_DEPTH.refusal().line());
        assertThat(rest.get("jobs/" + first + "/tree?fields=id").json().get("jobs"))
                .hasSize(1001);
    }

    @Test
    void formula() {
        IntFunction<String> set = depth -> {
            cluster.write(
                    "formula",
                    "set server job_sort_formula = \"" + "(".repeat(depth) + "ncpus" + ")".repeat(depth) + "\"\n");
            return "qmgr <formula";
        };
        cluster.sh(set.apply(99));
        try {
            cluster.sh(QSUB + "-W block=true job.sh");
        } finally {
            cluster.qmgr("unset server job_sort_formula");
        }
        assertRefused(set.apply(200_000), InputLimit.FORMULA_DEPTH);
    }

    @Test
    void standingReservation() {
        String request =
                "{'start': 4000000000, 'duration': 60, 'timezone': 'UTC', 'resources': {'ncpus': 1}, 'rrule': 'FREQ=HOURLY;%s'}";
        JsonNode verdict = rest.send("POST", "reservations?wait=50", request.formatted("COUNT=10000"))
                .json();
        rest.send("DELETE", "reservations/" + verdict.path("id").asText(), "");
        assertThat(verdict.toString()).contains("\"CONFIRMED\"");
        assertRefused(rest.send("POST", "reservations", request.formatted("COUNT=2000000000")), InputLimit.OCCURRENCES);
        assertRefused(
                rest.send("POST", "reservations", request.formatted("UNTIL=90000101T000000Z")), InputLimit.OCCURRENCES);
    }
}
