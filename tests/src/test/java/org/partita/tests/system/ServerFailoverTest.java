package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.home.ThisHost;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.SitePostgres;
import org.partita.tests.fixture.TestPostgres;

/**
 * Tests failover between two servers on one database. The head host is also a node, so its mom and its agent must
 * follow the failover too.
 */
@ExtendWith(SharedFixtures.class)
class ServerFailoverTest {
    private static final String ME = System.getProperty("user.name");
    private static final String QSUB = "qsub -S /bin/sh -o localhost:/dev/null -j oe ";
    private static final String CURL = "curl -sS --cacert \"$PBS_HOME/ca.pem\" ";

    private final TestPostgres postgres;
    private final String database;
    private final RealCluster head = new RealCluster();
    private final RealCluster spare = new RealCluster();

    ServerFailoverTest(TestPostgres postgres) {
        this.postgres = postgres;
        database = postgres.newDatabase();
    }

    @Test
    void aStandbyTakesOverFromAFrozenServerWhichLaterTakesOverFromTheDeadOne() throws IOException {
        try (head;
                spare) {
            setUp();
            String running = head.sh(QSUB + "-v ASK=" + spare.url() + " job.sh");
            eventually(() -> assertThat(head.read("runs")).isNotEmpty());
            String token = head.sh("partita token create 2>/dev/null");

            long frozen = head.daemons("server").values().iterator().next().pid();
            head.sh("kill -STOP " + frozen);
            String next;
            try {
                next = submitAndPrintTime("frozen", head);
                head.write("go", "");
                head.awaitStates("FF", running, next);
            } finally {
                head.sh("kill -CONT " + frozen);
            }
            assertThat(head.sh(CURL + head.url() + "/api/v1/jobs -H 'Authorization: Bearer " + token + "'"))
                    .as("no stale read")
                    .contains("\"status\":503");
            eventually(() ->
                    assertThat(head.sh(CURL + head.url() + "/api/v1/health")).contains("\"standby\":true"));
            assertThat(head.read("runs").lines()).containsExactly(running, next);
            assertThat(head.attribute(running, "Exit_status"))
                    .as("its token held")
                    .isEqualTo("0");
            assertThat(head.attribute(next, "project")).isEqualTo("hooked");
            assertThat(head.sh(
                            CURL + spare.url() + "/api/v1/jobs/" + next + " -H 'Authorization: Bearer " + token + "'"))
                    .contains(next);
            eventually(() -> assertThat(spare.daemons("sched")).isNotEmpty());
            eventually(() -> assertThat(head.daemons("sched")).isEmpty());
            assertThat(spare.sh("qmgr -c 'list sched default backfill_depth'")).contains("= 7");

            spare.kill("server");
            String last = submitAndPrintTime("killed", spare);
            spare.awaitStates("F", last);
            eventually(() -> assertThat(
                            head.sh("cat " + head.home + "/server_priv/accounting/* | cut -d';' -f2,3 | grep ^[QSE]")
                                    .lines())
                    .containsExactlyInAnyOrderElementsOf(Stream.of(running, next, last)
                            .flatMap(job -> Stream.of("Q;" + job, "S;" + job, "E;" + job))
                            .toList()));
            assertThat(postgres.query(database, "SELECT count(*) FROM events WHERE action = 'requeued'"))
                    .containsExactly("0");
        }
    }

    private void setUp() throws IOException {
        String url = "https://127.0.0.1:" + SitePostgres.freePort();
        String join = head.sh("partita init --address 127.0.0.1 --port 0 --mom --ncpus 1 --failover " + url + " --db '"
                + database + "' | tail -n 1");
        head.write("job.sh", """
                cd "$PBS_O_WORKDIR"; echo $PBS_JOBID >>runs
                until [ -e go ]; do sleep 0.05; done
                [ -z "$ASK" ] || curl -f --cacert "$PARTITA_CA" -H "Authorization: Bearer $PARTITA_TOKEN" "$ASK/api/v1/jobs"
                """);
        head.write("hook", "#!/bin/sh\necho '{\"job\": {\"attributes\": {\"project\": \"hooked\"}}}'\n");
        head.qmgr(
                "create hook mark event=queuejob",
                "import hook mark hook",
                "set server managers = \"" + ME + "@spare, " + ME + "@" + ThisHost.name() + "\"");
        head.sh(
                "echo 'backfill_depth: 7' >>$PBS_HOME/sched_priv/sched_config; kill -HUP $(cat $PBS_HOME/sched_priv/sched.lock)");
        spare.sh("mkdir -p -m 700 " + head.home + "/server_priv/accounting");
        spare.sh(join + " --name spare --standby " + url + " --db '" + database + "'");
        spare.sh("ln -s " + head.home + "/server_priv/accounting $PBS_HOME/server_priv/");
    }

    /** Submits a job right after a server has failed, and prints how long the submission took. */
    private String submitAndPrintTime(String failure, RealCluster from) {
        long began = System.nanoTime();
        String job = from.sh("cd " + head.work + "; " + QSUB + "job.sh");
        System.out.printf("After the server was %s, qsub took %.1f s%n", failure, (System.nanoTime() - began) / 1e9);
        return job;
    }
}
