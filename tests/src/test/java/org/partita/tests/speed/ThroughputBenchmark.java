package org.partita.tests.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.Cluster;

/** How many jobs a second the server, a scheduler and PostgreSQL take in and see through, with simulated moms. */
class ThroughputBenchmark {
    private static final int JOBS = Integer.getInteger("jobs", 50_000);
    private static final int MOMS = 100;
    private static final int CPUS = 32;
    private static final String JOB = Submitters.job("short", "workq", 600);

    /** Twenty clients ask about ten held jobs each, and one lists all jobs. Each rests for a second between calls. */
    private static final String POLLERS = """
            touch polling
            poll() { while [ -e polling ]; do "$@" >/dev/null && echo answered || echo "$* failed"; sleep 1; done; }
            qselect -s H | xargs -n 10 | { while read -r own; do poll qstat -f $own & done; poll qstat; wait; }
            """;

    private Cluster cluster;
    private SimulatedMoms moms;
    private Submitters submitters;

    @Test
    void measure() {
        try (Cluster started = Cluster.started("--no-mom");
                SimulatedMoms simulated = new SimulatedMoms(started.home);
                Submitters programs = new Submitters(started)) {
            cluster = started;
            moms = simulated;
            submitters = programs;
            moms.connect(MOMS, 0, CPUS);
            cluster.sh("for i in $(seq 200); do qsub -h job.sh; done");
            round("cold");
            round("warm");
        }
    }

    private void round(String warmth) {
        cluster.sh("qstop workq");
        rate("Submitted, one job a request, " + warmth, () -> submitters.submitSingly(JOBS, JOB), 0);
        rate("Those run and finished, " + warmth, () -> cluster.sh("qstart workq"), JOBS);
        cluster.sh("qstop workq");
        rate("Submitted, one job a request, with keys, " + warmth, () -> submitters.submitWithKeys(JOBS, JOB), 0);
        rate("Those run and finished, " + warmth, () -> cluster.sh("qstart workq"), JOBS);
        rate("Submitted one a request, run and finished, " + warmth, () -> submitters.submitSingly(JOBS, JOB), JOBS);
        rate("Submitted in bulk, run and finished, " + warmth, this::submitInBulk, JOBS);
        CompletableFuture<String> pollers = CompletableFuture.supplyAsync(() -> cluster.sh(POLLERS));
        rate("The same while 21 clients poll, " + warmth, this::submitInBulk, JOBS);
        cluster.sh("rm polling");
        List<String> polls = pollers.join().lines().toList();
        assertThat(polls).containsOnly("answered").hasSizeGreaterThan(2 * 21);
        Figures.print("Their calls, " + warmth, polls.size(), "");
        Figures.print(
                "The server's heap after %,d finished jobs".formatted(moms.finished()),
                Figures.heapMebibytes(cluster),
                "MiB");
    }

    private void submitInBulk() {
        submitters.submitInBulk(JOBS, index -> JOB);
    }

    private void rate(String what, Runnable work, int ends) {
        long finished = moms.finished() + ends;
        CpuTimes before = CpuTimes.of(cluster);
        double seconds = Figures.seconds(() -> {
            work.run();
            Figures.awaitLong(() -> moms.finished() == finished);
        });
        Figures.print(
                what,
                JOBS / seconds,
                "jobs/s; CPU microseconds a job: " + CpuTimes.of(cluster).since(before, JOBS));
    }
}
