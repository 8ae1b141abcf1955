package org.partita.tests.speed;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Reconfiguration;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Rest;

/** A million queued jobs in 1,000 queues, with 50,000 nodes and 16 schedulers. -Dshrink=N divides the jobs and the nodes. */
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
        try (Cluster cluster = Cluster.started("PARTITA_SERVER_JAVA_OPTIONS=-Xmx2g", "--no-mom");
                SimulatedMoms moms = new SimulatedMoms(cluster.home);
                Submitters programs = new Submitters(cluster)) {
            Figures.print("Connecting the moms", Figures.seconds(() -> moms.connect(MOMS, VNODES, 1)), "s");
            Figures.print(
                    "Making partitions, queues and schedulers", Figures.seconds(() -> divide(cluster, programs)), "s");

            int running = MOMS * VNODES;
            Figures.print(
                    "Submitting",
                    Figures.seconds(() -> programs.submitInBulk(
                            JOBS + running,
                            index -> Submitters.job(
                                    SimulatedMoms.LASTING + index,
                                    "q" + index % QUEUES,
                                    3600 * (1 + index % WALLTIMES)))),
                    "s");
            Rest rest = Rest.of(cluster);
            String allRunning = "partita_jobs{state=\"R\"} " + running + ".0";
            Figures.awaitLong(() -> rest.get("/metrics").text().contains(allRunning));

            report(cluster, "as filled");
            CompletableFuture<Void> thaw = moms.freeze();
            try {
                Figures.restart(cluster, MOMS, "after a kill", () -> thaw.complete(null));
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

    private static void divide(Cluster cluster, Submitters programs) {
        IntFunction<Edit> partition = index -> Edit.set("partition", "p" + index % SCHEDULERS);
        programs.configure(
                HttpMethod.PATCH,
                Kind.NODE,
                MOMS * VNODES,
                index -> Map.entry(
                        "/n" + index / VNODES + "%5B" + index % VNODES + "%5D",
                        new Reconfiguration(null, List.of(partition.apply(index / VNODES)))));
        programs.configure(
                HttpMethod.POST,
                Kind.QUEUE,
                QUEUES,
                index -> Map.entry(
                        "",
                        new Reconfiguration(
                                "q" + index,
                                List.of(
                                        Edit.set("queue_type", "execution"),
                                        Edit.set("enabled", "true"),
                                        Edit.set("started", "true"),
                                        partition.apply(index)))));
        programs.configure(
                HttpMethod.POST,
                Kind.SCHED,
                SCHEDULERS,
                index -> Map.entry(
                        "",
                        new Reconfiguration(
                                "s" + index, List.of(partition.apply(index), Edit.set("scheduling", "true")))));
        cluster.sh("partita up");
    }

    private static void report(Cluster cluster, String when) {
        double[] millis = Figures.millisOf(cluster, QSUBS, "qsub -q q0 job.sh");
        Figures.print("qsub, median, " + when, millis[QSUBS / 2], "ms");
        Figures.print("qsub, 99th percentile, " + when, millis[QSUBS * 99 / 100], "ms");
        Figures.print("The server's heap, " + when, Figures.heapMebibytes(cluster), "MiB");
    }
}
