package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;

/**
 * Measures how many jobs a second the server, a scheduler and PostgreSQL can accept and run to completion, with
 * simulated moms.
 */
class ThroughputBenchmark {
    private static final int JOBS = Integer.getInteger("jobs", 50_000);
    private static final int MOMS = 100;
    private static final int CPUS = 32;
    private static final String JOB = RestLoadGenerator.jobBody("short", "workq", 600);

    /** Twenty clients each poll ten held jobs, and one lists all jobs. Each sleeps for a second between calls. */
    private static final String POLLERS = """
            touch polling
            poll() { while [ -e polling ]; do "$@" >/dev/null && echo answered || echo "$* failed"; sleep 1; done; }
            qselect -s H | xargs -n 10 | { while read -r own; do poll qstat -f $own & done; poll qstat; wait; }
            """;

    private RealCluster cluster;
    private SimulatedMoms moms;
    private RestLoadGenerator load;

    @Test
    void measure() {
        try (RealCluster started = RealCluster.started("--no-mom");
                SimulatedMoms simulated = new SimulatedMoms(started.home);
                RestLoadGenerator programs = new RestLoadGenerator(started)) {
            cluster = started;
            moms = simulated;
            load = programs;
            moms.connect(MOMS, 0, CPUS);
            cluster.sh("for i in $(seq 200); do qsub -h job.sh; done");
            round("cold");
            round("warm");
        }
    }

    private void round(String warmth) {
        cluster.sh("qstop workq");
        rate("Submitted, one job a request, " + warmth, () -> load.submitSingly(JOBS, JOB), 0);
        rate("Those run and finished, " + warmth, () -> cluster.sh("qstart workq"), JOBS);
        cluster.sh("qstop workq");
        rate("Submitted, one job a request, with keys, " + warmth, () -> load.submitWithKeys(JOBS, JOB), 0);
        rate("Those run and finished, " + warmth, () -> cluster.sh("qstart workq"), JOBS);
        rate("Submitted one a request, run and finished, " + warmth, () -> load.submitSingly(JOBS, JOB), JOBS);
        rate("Submitted in bulk, run and finished, " + warmth, this::submitInBulk, JOBS);
        CompletableFuture<String> pollers = CompletableFuture.supplyAsync(() -> cluster.sh(POLLERS));
        rate("The same while 21 clients poll, " + warmth, this::submitInBulk, JOBS);
        cluster.sh("rm polling");
        List<String> polls = pollers.join().lines().toList();
        assertThat(polls).containsOnly("answered").hasSizeGreaterThan(2 * 21);
        Measurements.print("Their calls, " + warmth, polls.size(), "");
        Measurements.print(
                "The server's heap after %,d finished jobs".formatted(moms.finished()),
                Measurements.heapMebibytes(cluster),
                "MiB");
    }

    private void submitInBulk() {
        load.submitInBulk(JOBS, index -> JOB);
    }

    private void rate(String what, Runnable work, int ends) {
        long finished = moms.finished() + ends;
        CpuTimes before = CpuTimes.of(cluster);
        double seconds = Measurements.timeSeconds(() -> {
            work.run();
            Measurements.awaitLong(() -> moms.finished() == finished);
        });
        Measurements.print(
                what,
                JOBS / seconds,
                "jobs/s; CPU microseconds a job: " + CpuTimes.of(cluster).microsPerJobSince(before, JOBS));
    }
}
