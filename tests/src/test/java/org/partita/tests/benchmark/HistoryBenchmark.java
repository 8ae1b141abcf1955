package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.TestPostgres;

/**
 * Measures a cluster with a thousand live jobs, before and after ten million finished jobs are added to its database.
 */
class HistoryBenchmark {
    private static final int FINISHED = Integer.getInteger("jobs", 10_000_000);
    private static final int SLICE = 100_000;
    private static final int LIVE = 1000;
    private static final int FIRST_COPY = 100_000;

    /**
     * Copies job 0, which has really run, with its script and its last event. That job's record omits the id, as it
     * omits any zero, so each copy can prepend its own.
     */
    private static final String COPY = """
            WITH ids AS (SELECT generate_series(%d, %d) AS n),
            inputs AS (INSERT INTO partita.job_inputs SELECT n, 'copy ' || n, script, record FROM ids, partita.job_inputs WHERE job_id = 0),
            events AS (INSERT INTO partita.events SELECT n, at, kind, n, action, actor, detail
                FROM ids, (SELECT * FROM partita.events WHERE kind = 'job' AND name = '0' ORDER BY revision DESC LIMIT 1) last)
            INSERT INTO partita.jobs (id, state, name, owner, queue, submitted_at, finished_at, exit_status, record)
            SELECT n, state, name, owner, queue, submitted_at, finished_at, exit_status, ('{"id":' || n || ',' || substr(record::text, 2))::json
            FROM ids, partita.jobs WHERE id = 0""";

    @Test
    void measure() {
        try (RealCluster cluster = RealCluster.started("--ncpus 1");
                RestLoadGenerator programs = new RestLoadGenerator(cluster)) {
            cluster.sh("qsub -S /bin/sh -W block=true job.sh && qstop workq");
            programs.submitInBulk(LIVE, index -> RestLoadGenerator.jobBody("live", "workq", 600));
            report(cluster, "no history");

            cluster.kill("server");
            IntStream.range(0, FINISHED / SLICE)
                    .parallel()
                    .map(slice -> FIRST_COPY + slice * SLICE)
                    .forEach(first -> TestPostgres.query(cluster, COPY.formatted(first, first + SLICE - 1)));
            TestPostgres.query(
                    cluster,
                    "UPDATE partita.lease SET next_job_id = %d, revision = %<d".formatted(FIRST_COPY + FINISHED));
            TestPostgres.query(cluster, "VACUUM ANALYZE");
            TestPostgres.query(cluster, "CHECKPOINT");
            cluster.sh("partita up");

            assertThat(cluster.attribute(Integer.toString(FIRST_COPY + FINISHED - 1), "Exit_status"))
                    .isEqualTo("0");
            report(cluster, "%,d finished".formatted(FINISHED));
        }
    }

    private static void report(RealCluster cluster, String history) {
        Measurements.timeServerRestart(cluster, 1, history, () -> {});
        for (String command : List.of("qstat", "qstat -f 1", "qstat -xf 0", "qsub job.sh")) {
            Measurements.timeCommandMillis(cluster, 100, command);
            Measurements.print(command + ", " + history, Measurements.medianMillis(cluster, command), "ms");
        }
        Measurements.print("The server's heap, " + history, Measurements.heapMebibytes(cluster), "MiB");
    }
}
