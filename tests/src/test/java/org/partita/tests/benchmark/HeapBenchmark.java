package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Api;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/**
 * One user submits jobs of one shape until the server refuses, another user runs a job, the server is killed, and all
 * jobs are listed, held and released.
 *
 * <p>-Dheap=SIZE sets the heaps, -Dshapes=A,B chooses shapes, and -Dsenders=N sets the number of concurrent requests.
 * The benchmark needs root, and the users alice and bob.
 */
class HeapBenchmark {
    private static final String HEAP = "-Xmx" + System.getProperty("heap", "128m");
    private static final int SENDERS = Integer.getInteger("senders", 4);
    private static final String NEVER_FITS = "'ncpus': 2";

    private record Shape(int inBulk, IntFunction<String> job) {}

    private static final Map<String, Shape> SHAPES = new TreeMap<>(Map.of(
            "alike", new Shape(1000, i -> job("", NEVER_FITS)),
            "unlike",
                    new Shape(1000, i -> job("", NEVER_FITS + ", 'mem': '" + (i + 1) + "kb', 'walltime': " + (i + 1))),
            "arrays", new Shape(1000, i -> job("'array_indices_submitted': '1-1000'", NEVER_FITS)),
            "children", new Shape(1000, i -> job(i == 0 ? "" : "'parent': '0'", NEVER_FITS)),
            "chain",
                    new Shape(
                            1000,
                            i -> job(
                                    i == 0 ? "" : "'depend': 'afterok:" + i / 2000 * 500 + ",afterany:0'", NEVER_FITS)),
            "staging",
                    new Shape(
                            1000,
                            i -> job("'stageout': 'out" + i + "@h:/data/" + i + "', 'Mail_Points': 'ae'", NEVER_FITS)),
            "accounts",
                    new Shape(
                            100,
                            i -> job(
                                    "'Account_Name': '" + i + "x".repeat(200) + "', 'project': '" + i + "y".repeat(200)
                                            + "'",
                                    NEVER_FITS)),
            "chunks",
                    new Shape(
                            1,
                            i -> job(
                                    "",
                                    IntStream.range(0, 1000)
                                            .mapToObj(chunk -> "ncpus=2:mem=" + (1 + i + chunk) + "kb")
                                            .collect(Collectors.joining("+", "'select': '", "'"))))));

    @Test
    void measure() {
        Stream.of(System.getProperty("shapes", String.join(",", SHAPES.keySet()))
                        .split(",", -1))
                .forEach(name -> measure(name, SHAPES.get(name)));
    }

    private static String job(String attributes, String resources) {
        return "{'script': 'true', 'variables': {'PBS_O_WORKDIR': '/home/alice/project'}, 'attributes': {" + attributes
                + "}, 'resources': {" + resources + "}}";
    }

    private static void measure(String name, Shape shape) {
        try (RealCluster cluster = RealCluster.started(
                "PARTITA_SERVER_JAVA_OPTIONS='%1$s %2$s' PARTITA_SCHED_JAVA_OPTIONS='%1$s %2$s'"
                        .formatted(HEAP, System.getProperty("options", "")),
                "--ncpus 1")) {
            Map<String, ProcessHandle> scheds = cluster.daemons("sched");
            RestTestClient alice = RestTestClient.vouchingFor(cluster, "alice");
            alice.submit(shape.job().apply(0));
            AtomicInteger next = new AtomicInteger(1);
            CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(
                                    () -> flood(alice, shape, next), task -> new Thread(task).start()))
                            .limit(SENDERS)
                            .toArray(CompletableFuture[]::new))
                    .join();
            Measurements.print("Jobs accepted, " + name, Double.parseDouble(cluster.sh("qselect | wc -l")), "");
            runsForAnother(cluster);
            Measurements.print("The server's heap, " + name, Measurements.heapMebibytes(cluster), "MiB");
            Measurements.print("The scheduler's heap, " + name, Measurements.heapMebibytes(cluster, "sched"), "MiB");
            Measurements.timeServerRestart(cluster, 1, name, () -> {});
            runsForAnother(cluster);
            cluster.sh("qstat -f >/dev/null && qselect | xargs qhold && qselect | xargs qrls");
            assertThat(cluster.daemons("sched")).isEqualTo(scheds);
        }
    }

    private static void flood(RestTestClient user, Shape shape, AtomicInteger next) {
        String answer;
        do {
            int first = next.getAndAdd(shape.inBulk());
            RestTestClient.Response bulk = user.send(
                    "POST",
                    Api.BULK,
                    IntStream.range(first, first + shape.inBulk())
                            .mapToObj(shape.job())
                            .collect(Collectors.joining(",", "{'jobs': [", "]}")));
            answer = bulk.text();
        } while (!answer.contains("\"error\"") || answer.contains("try again"));
        assertThat(answer).contains("has no room");
    }

    private static void runsForAnother(RealCluster cluster) {
        String job = RestTestClient.vouchingFor(cluster, "bob")
                .submit("{'script': 'true', 'attributes': {'Output_Path': '/dev/null', 'Error_Path': '/dev/null'}}");
        cluster.awaitStates("F", job);
    }
}
