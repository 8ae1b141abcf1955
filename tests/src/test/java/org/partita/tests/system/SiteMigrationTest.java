package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/** Loads an OpenPBS site's configuration as the manual describes, and then administers it with PBS commands. */
class SiteMigrationTest {

    private static final Path SITE = CheckoutPaths.ROOT.resolve("tests/src/test/resources/openpbs");

    @Test
    void aDumpAndASchedPrivLoadAndRouteJobs() {
        try (RealCluster cluster = RealCluster.started("--nodes 1 --ncpus 2")) {
            assertThat(cluster.sh("qmgr <" + SITE.resolve("dump")))
                    .contains(
                            "acl_roots has no effect",
                            "overflow@other.example.org in",
                            "ops@*.example.org in",
                            "starving_jobs in")
                    .doesNotContain("Error");
            assertThat(cluster.sh("qmgr -c 'list queue workq'")).contains("resources_max.pmem = 4gb");
            assertThat(cluster.sh("qmgr -c 'list node gpu1 state; list sched accel sched_priv'"))
                    .contains(
                            "offline", cluster.home.resolve("sched_priv_accel").toString());

            cluster.sh("qstop submit");
            String first = cluster.submitSleepJob("");
            String second = cluster.submitSleepJob("");
            cluster.sh("qstart @default");
            cluster.awaitStates("RQ", first, second);
            cluster.sh("qterm -s -m -t immediate");
            eventually(() -> assertThat(cluster.sh("partita ps")).doesNotContainPattern("(?m)^(server|sched|mom) "));

            cluster.sh("cp -R " + SITE.resolve("sched_priv") + " $PBS_HOME && partita up");
            assertThat(cluster.sh("qmgr -c 'list sched default fair_share,comment,import_warnings'"))
                    .contains("fair_share = True", "smp_cluster_dist has no effect", "the file usage has no effect")
                    .doesNotContain("comment =");
            assertThat(cluster.sh("tracejob " + first))
                    .containsSubsequence("Job Queued", "Job routed to workq", "Job Run", "Job is back in workq");
            assertThat(cluster.sh("tracejob " + second)).contains("Waiting in routing queue submit: max_queued");
            cluster.sh("qdel -x " + first);
            cluster.awaitStates("R", second);

            RestTestClient stranger = RestTestClient.vouchingFor(cluster, "stranger");
            assertThat(cluster.sh("tracejob " + first)).contains("removed from history");
            assertThat(Stream.of(first, second)
                            .map(job -> stranger.get("jobs/" + job + "/events").status()))
                    .containsOnly(403);
            assertThat(stranger.send("POST", "shutdown", "{}").status()).isEqualTo(403);

            String array = cluster.submitSleepJob("-J 1-2");
            assertThat(cluster.sh("tracejob '" + array + "' '" + array.replace("[]", "[2]") + "'"))
                    .containsSubsequence("Job: " + array, "Job Queued", "[2]", "Waiting in routing queue");
            cluster.deleteAllJobs();

            cluster.qmgr("set server auto_route=true,default_queue=workq", "create node spare partition=p");
            assertThat(cluster.attempt("qmgr -c 'print queue auto.p'").output())
                    .contains("nothing to replay")
                    .doesNotContain("create");
            assertThat(cluster.sh("cat $PBS_HOME/server_logs/2*")).doesNotContain("Gauge");
        }
    }
}
