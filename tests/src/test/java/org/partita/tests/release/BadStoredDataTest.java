package org.partita.tests.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

/**
 * Opens a home of release 0.1.0 that has values which that release accepted but could not handle, and then makes the
 * database refuse a job.
 */
@ExtendWith(SharedFixtures.class)
class BadStoredDataTest {
    private final TestPostgres postgres;
    private final String url;

    BadStoredDataTest(TestPostgres postgres) {
        this.postgres = postgres;
        url = postgres.newDatabase();
    }

    @Test
    void eachCostsOnlyItself() throws IOException {
        try (RealCluster cluster = new RealCluster()) {
            new ArchivedCluster(ArchivedCluster.ARCHIVE_DIRECTORY.resolve("0.1.0")).install(cluster, url);
            // Job 6 has ended in its mom's spool. With either of these values, release 0.1.0 fails to commit that end,
            // and reloads for ever.
            replace(
                    6,
                    "\"nodect\":1,\"place\"",
                    "\"nodect\":1,\"preempt_targets\":[\"Resource_List.arch=x\\uDCE9\"],\"place\"");
            replace(
                    6,
                    "_pbs_project_default",
                    "' || (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 200) i) || '");
            postgres.query(url, """
                    UPDATE schedulers SET record = jsonb_set(record::jsonb, '{settings,values,fairshare_entity}', '"project"')::json""");
            // These values are walltime=999999999:99:99, and the latest and the earliest possible start times.
            replace(2, "{\"seconds\":600}", "{\"seconds\":3600000002439}");
            replace(2, "\"rerunnable\":true", "\"rerunnable\":true,\"start_after\":" + Long.MAX_VALUE);
            replace(3, "\"rerunnable\":true", "\"rerunnable\":true,\"start_after\":" + Long.MIN_VALUE);
            replace(2, "\"ncpus\":1", "\"ncpus\":" + Long.MAX_VALUE);
            cluster.sh("partita up --port 0");

            cluster.awaitStates("F", "6");
            assertThat(cluster.attribute("6", "Exit_status")).isEqualTo("3");
            assertThat(postgres.query(url, "SELECT requested ->> 'preempt_targets' FROM run_history WHERE job = '6'"))
                    .containsExactly("Resource_List.arch=x\uFFFD");
            cluster.sh("qrls 2");
            eventually(() -> assertThat(cluster.sh("qwhy 2")).contains("without the ncpus"));
            assertThat(cluster.sh("qstat -xa")).contains("1000000000:40");
            cluster.sh("qstat -xf && qstat -xf -F json && qstat -T && qwhy 3 && tracejob 2");
            cluster.sh("qalter -N renamed 2 && partita report jobs  >/dev/null");
            assertThat(RestTestClient.of(cluster).get("estimate?name=ended").status())
                    .isEqualTo(200);
            awaitAlert(cluster, "NOT_STORED", "job 6.");

            refuseARunningJob(cluster);
            loseAScript(cluster);
            assertThat(cluster.sh("cat $PBS_HOME/server_logs/* $PBS_HOME/sched_logs*/*"))
                    .doesNotContain("Dropping the state", "after a fault");
        }
    }

    private void refuseARunningJob(RealCluster cluster) {
        cluster.write("until-told", "until [ -e \"$PBS_O_WORKDIR/told\" ]; do sleep 0.1; done\n");
        String poisoned = cluster.sh("qsub -N poison -l ncpus=2 -S /bin/sh -o /dev/null -e /dev/null until-told");
        cluster.awaitStates("R", poisoned);
        String next = cluster.sh("qsub -l ncpus=2 -S /bin/sh -o /dev/null -e /dev/null job.sh");
        postgres.query(url, "ALTER TABLE jobs ADD CHECK (name <> 'poison') NOT VALID");
        assertThat(cluster.attempt("qsub -N poison job.sh").output()).contains("the database cannot store this change");

        cluster.write("told", "");
        cluster.awaitStates("HF", poisoned, next);
        assertThat(cluster.attribute(poisoned, "comment")).contains("set aside because the database refused its end");
        awaitAlert(cluster, "SET_ASIDE", poisoned);
        cluster.sh("qdel " + poisoned);
        assertThat(cluster.sh("qstat")).doesNotContain("poison");
    }

    private void loseAScript(RealCluster cluster) {
        postgres.query(url, "UPDATE job_inputs SET record = '7' WHERE job_id = 3");
        cluster.sh("qstart stopped");
        eventually(() ->
                assertThat(cluster.attribute("3", "comment")).contains("its script and environment cannot be read"));
        cluster.sh("qdel 3");
    }

    private static void awaitAlert(RealCluster cluster, String kind, String subject) {
        RestTestClient rest = RestTestClient.of(cluster);
        eventually(() -> assertThat(rest.get("alerts").json().get("alerts"))
                .anySatisfy(alert -> assertThat(alert.toString()).contains(kind, subject)));
    }

    private void replace(long job, String text, String by) {
        assertThat(postgres.query(
                        url,
                        "UPDATE jobs SET record = replace(record::text, '%s', '%s')::json WHERE id = %d AND strpos(record::text, '%s') > 0 RETURNING id"
                                .formatted(text, by, job, text)))
                .hasSize(1);
    }
}
