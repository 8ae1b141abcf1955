package org.partita.tests.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Postgres;

/** A cluster with a thousand live jobs, before and after ten million finished ones are put in its database. */
class HistoryBenchmark {
    private static final int FINISHED = Integer.getInteger("jobs", 10_000_000);
    private static final int SLICE = 100_000;
    private static final int LIVE = 1000;
    private static final int FIRST_COPY = 100_000;

    /** Copies job 0, which has really run, with its script and its last event. Its record leaves the id out, as it does any zero. */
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
        try (Cluster cluster = Cluster.started("--ncpus 1");
                Submitters programs = new Submitters(cluster)) {
            cluster.sh("qsub -S /bin/sh -W block=true job.sh && qstop workq");
            programs.submitInBulk(LIVE, index -> Submitters.job("live", "workq", 600));
            report(cluster, "no history");

            cluster.kill("server");
            IntStream.range(0, FINISHED / SLICE)
                    .parallel()
                    .map(slice -> FIRST_COPY + slice * SLICE)
                    .forEach(first -> Postgres.query(cluster, COPY.formatted(first, first + SLICE - 1)));
            Postgres.query(
                    cluster,
                    "UPDATE partita.lease SET next_job_id = %d, revision = %<d".formatted(FIRST_COPY + FINISHED));
            Postgres.query(cluster, "VACUUM ANALYZE");
            Postgres.query(cluster, "CHECKPOINT");
            cluster.sh("partita up");

            assertThat(cluster.attribute(Integer.toString(FIRST_COPY + FINISHED - 1), "Exit_status"))
                    .isEqualTo("0");
            report(cluster, "%,d finished".formatted(FINISHED));
        }
    }

    private static void report(Cluster cluster, String history) {
        Figures.restart(cluster, 1, history, () -> {});
        for (String command : List.of("qstat", "qstat -f 1", "qstat -xf 0", "qsub job.sh")) {
            Figures.millisOf(cluster, 100, command);
            Figures.print(command + ", " + history, Figures.medianMillis(cluster, command), "ms");
        }
        Figures.print("The server's heap, " + history, Figures.heapMebibytes(cluster), "MiB");
    }
}
