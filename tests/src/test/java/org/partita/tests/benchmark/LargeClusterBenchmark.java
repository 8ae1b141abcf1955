package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/**
 * Measures a million queued jobs in 1,000 queues, with 50,000 nodes and 16 schedulers. -Dshrink=N divides the numbers
 * of jobs and nodes by N.
 */
class LargeClusterBenchmark {
    private static final int SHRINK = Integer.getInteger("shrink", 1);
    private static final int JOBS = 1_000_000 / SHRINK;
    private static final int MOMS = 10_000 / SHRINK;
    private static final int VNODES = 5;
    private static final int QUEUES = 1000;
    private static final int SCHEDULERS = 16;
    private static final int WALLTIMES = 7;
    private static final int QSUBS = 1000;

    @Test
    void measure() {
        try (RealCluster cluster = RealCluster.started("PARTITA_SERVER_JAVA_OPTIONS=-Xmx2g", "--no-mom");
                SimulatedMoms moms = new SimulatedMoms(cluster.home);
                RestLoadGenerator programs = new RestLoadGenerator(cluster)) {
            Measurements.print(
                    "Connecting the moms", Measurements.timeSeconds(() -> moms.connect(MOMS, VNODES, 1)), "s");
            Measurements.print(
                    "Making partitions, queues and schedulers",
                    Measurements.timeSeconds(() -> divide(cluster, programs)),
                    "s");

            int running = MOMS * VNODES;
            Measurements.print(
                    "Submitting",
                    Measurements.timeSeconds(() -> programs.submitInBulk(
                            JOBS + running,
                            index -> RestLoadGenerator.jobBody(
                                    SimulatedMoms.LONG_RUNNING_PREFIX + index,
                                    "q" + index % QUEUES,
                                    3600 * (1 + index % WALLTIMES)))),
                    "s");
            RestTestClient rest = RestTestClient.of(cluster);
            String allRunning = "partita_jobs{state=\"R\"} " + running + ".0";
            Measurements.awaitLong(() -> rest.get("/metrics").text().contains(allRunning));

            report(cluster, "as filled");
            CompletableFuture<Void> thaw = moms.freeze();
            try {
                Measurements.timeServerRestart(cluster, MOMS, "after a kill", () -> thaw.complete(null));
            } finally {
                thaw.complete(null);
            }
            assertThat(rest.get("/metrics")
                            .text()
                            .lines()
                            .filter(line -> line.startsWith("partita_jobs{"))
                            .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
                            .sum())
                    .isEqualTo(JOBS + running + QSUBS);
            assertThat(rest.get("/metrics").text()).contains(allRunning);
            report(cluster, "after the restart");
        }
    }

    private static void divide(RealCluster cluster, RestLoadGenerator programs) {
        IntFunction<AttributeEdit> partition = index -> AttributeEdit.set("partition", "p" + index % SCHEDULERS);
        programs.configure(
                HttpMethod.PATCH,
                ObjectKind.NODE,
                MOMS * VNODES,
                index -> Map.entry(
                        "/n" + index / VNODES + "%5B" + index % VNODES + "%5D",
                        new ConfigEditRequest(null, List.of(partition.apply(index / VNODES)))));
        programs.configure(
                HttpMethod.POST,
                ObjectKind.QUEUE,
                QUEUES,
                index -> Map.entry(
                        "",
                        new ConfigEditRequest(
                                "q" + index,
                                List.of(
                                        AttributeEdit.set("queue_type", "execution"),
                                        AttributeEdit.set("enabled", "true"),
                                        AttributeEdit.set("started", "true"),
                                        partition.apply(index)))));
        programs.configure(
                HttpMethod.POST,
                ObjectKind.SCHED,
                SCHEDULERS,
                index -> Map.entry(
                        "",
                        new ConfigEditRequest(
                                "s" + index,
                                List.of(partition.apply(index), AttributeEdit.set("scheduling", "true")))));
        cluster.sh("partita up");
    }

    private static void report(RealCluster cluster, String when) {
        double[] millis = Measurements.timeCommandMillis(cluster, QSUBS, "qsub -q q0 job.sh");
        Measurements.print("qsub, median, " + when, millis[QSUBS / 2], "ms");
        Measurements.print("qsub, 99th percentile, " + when, millis[QSUBS * 99 / 100], "ms");
        Measurements.print("The server's heap, " + when, Measurements.heapMebibytes(cluster), "MiB");
    }
}
