package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Change;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.ChangeAction;
import org.partita.tests.simulation.InProcessCluster;

/** Measures the gains and costs of lending, by running one seeded workload on two partitions with and without it. */
class LendingBenchmark {
    private static final int NODES = 16;
    private static final int CPUS = 4 * NODES;
    private static final long SECONDS =
            Duration.ofDays(Long.getLong("days", 14)).toSeconds();

    private record Work(String queue, long at, int nodes, long seconds) {}

    @Test
    void compare() {
        List<Work> work = Stream.of(workload("qa", 0.85, new Random(1)), workload("qb", 0.30, new Random(2)))
                .flatMap(List::stream)
                .sorted(Comparator.comparingLong(Work::at))
                .toList();
        System.out.println(
                "lending | busy: mean wait | quiet: mean wait | quiet: longest extra wait | evictions | CPU time lost");
        Map<Work, Long> apart = play(work, "off", Map.of());
        for (int grace : List.of(0, 30, 300)) {
            play(work, "lend_grace=" + grace, apart);
        }
    }

    /**
     * Generates Poisson arrivals of jobs on 1, 2, 4 or 8 nodes, with run times that are log-uniform from a minute to
     * four hours.
     */
    private static List<Work> workload(String queue, double load, Random random) {
        double span = Math.log(240);
        double meanNodeSeconds = (1 + 2 + 4 + 8) / 4.0 * 60 * (240 - 1) / span;
        List<Work> work = new ArrayList<>();
        for (double at = 0; at < SECONDS; at += random.nextExponential() * meanNodeSeconds / (load * NODES)) {
            work.add(new Work(
                    queue, (long) at, 1 << random.nextInt(4), (long) (60 * Math.exp(random.nextDouble() * span))));
        }
        return work;
    }

    /** Runs the workload and returns each job's wait, up to the start of the run that completed. */
    private static Map<Work, Long> play(List<Work> work, String lending, Map<Work, Long> apart) {
        InProcessCluster cluster = new InProcessCluster();
        cluster.addPartition("a", NODES);
        cluster.addPartition("b", NODES);
        if (!lending.equals("off")) {
            cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true " + lending);
        }
        long began = cluster.server.now();
        Map<Work, Long> ids = new LinkedHashMap<>();
        for (Work job : work) {
            cluster.advance(began + job.at() - cluster.server.now());
            ids.put(
                    job,
                    cluster.submitOnly(
                            StateMachineFixture.ALICE,
                            job.seconds(),
                            "select=" + job.nodes() + ":ncpus=4,walltime=" + 2 * job.seconds(),
                            "queue=" + job.queue()));
            cluster.runUntilIdle();
        }
        while (!cluster.server.view().jobs().isEmpty()) {
            cluster.advance(1);
        }
        Map<Work, Long> waits = new LinkedHashMap<>();
        ids.forEach((job, id) ->
                waits.put(job, cluster.server.job(id).lastRun().orElseThrow().startedAt() - began - job.at()));
        assertThat(ids.values()).allMatch(id -> cluster.server.outcome(id).exitStatus() == 0);
        report(lending, cluster, waits, apart);
        return waits;
    }

    private static void report(String lending, InProcessCluster cluster, Map<Work, Long> waits, Map<Work, Long> apart) {
        List<Job> evicted = cluster.server.store.batches().stream()
                .flatMap(batch -> batch.entries().stream())
                .filter(entry -> entry.action() == ChangeAction.STOPPING)
                .map(entry -> ((Change.PutJob) entry.change()).job())
                .toList();
        double lost = evicted.stream()
                .mapToDouble(job -> (double) job.activeRun().orElseThrow().secondsRun(job.modifiedAt())
                        * job.request().resources().amount(BuiltInResources.NCPUS))
                .sum();
        long extra = waits.keySet().stream()
                .filter(job -> job.queue().equals("qb"))
                .mapToLong(job -> waits.get(job) - apart.getOrDefault(job, waits.get(job)))
                .max()
                .orElseThrow();
        System.out.printf(
                "%s | %.0f s | %.0f s | %d s | %d of %d jobs | %.1f%%%n",
                lending,
                mean(waits, "qa"),
                mean(waits, "qb"),
                extra,
                evicted.size(),
                waits.keySet().stream().filter(job -> job.queue().equals("qa")).count(),
                100 * lost / (2.0 * CPUS * SECONDS));
    }

    private static double mean(Map<Work, Long> waits, String queue) {
        return waits.keySet().stream()
                .filter(job -> job.queue().equals(queue))
                .mapToLong(waits::get)
                .average()
                .orElseThrow();
    }
}
