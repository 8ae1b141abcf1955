package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

@ExtendWith(SharedFixtures.class)
class LocalClusterTest {
    private final RealCluster cluster = new RealCluster();

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void theDemoRunsJobsInTwoPartitions() {
        assertThat(cluster.sh("partita demo --port 0"))
                .contains(
                        "from queue debug on quick1",
                        "Not Running: ",
                        " CONFIRMED",
                        "partition = bulk",
                        " DENIED",
                        "partita down");
        assertThat(cluster.daemons("sched")).containsKeys("quick", "bulk");
        assertThat(cluster.sh("env -i sh -c \"$(partita env); qstat -Q\"")).contains("urgent");
    }

    @Test
    void anExistingDatabaseIsUsed(TestPostgres postgres) {
        String url = postgres.newDatabase();
        cluster.sh("PGAPPNAME=inherited partita up --port 0 --db '" + url + "'");
        assertThat(postgres.query(url, "SELECT application_name FROM pg_stat_activity"))
                .as("the server, which has no such variable, connects by it")
                .contains("inherited");
        cluster.sh("qsub -W block=true job.sh");
        assertThat(postgres.query(url, "SELECT name, exit_status FROM jobs")).containsExactly("job.sh|0");
        assertThat(cluster.daemons("postgres")).isEmpty();
        assertThat(cluster.sh("cat $PBS_HOME/server_logs/2*")).doesNotContain("VertxImpl");
    }

    @Test
    void aFirstStartClearsAHalfMadeDatastoreAndItsNodesAreFilledInOrder() {
        cluster.sh(
                "mkdir -p -m 755 $PBS_HOME $PBS_HOME/datastore.new-1 && echo 17 >$PBS_HOME/datastore.new-1/PG_VERSION");
        cluster.sh("partita up --port 0 --nodes 4");
        assertThat(cluster.home.resolve("datastore.new-1")).doesNotExist();
        assertThat(cluster.sh("pbsnodes -a | grep ^node").lines()).containsExactly("node1", "node2", "node3", "node4");
        assertThat(cluster.attribute(cluster.sh("qsub -W block=true job.sh"), "exec_host"))
                .isEqualTo("node1/0");

        String wide = cluster.submitSleepJob("-l select=3 -l place=scatter");
        RealCluster.eventually(
                () -> assertThat(cluster.attribute(wide, "session_id")).isNotEmpty());
        assertThat(cluster.sh("partita down")).contains("Running jobs ended: 1.");
    }

    @Test
    void aPortInUseIsNamedWithTheRemedy() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertOneLine(
                    cluster.attempt("partita up --port " + taken.getLocalPort()),
                    "port " + taken.getLocalPort(),
                    "--port 0");
        }
    }

    @Test
    void anUnreachableDatabaseIsNamedWithoutItsPassword() {
        ProgramResult up =
                cluster.attempt("partita up --port 0 --db 'postgresql://me:hush@/db?host=" + cluster.work + "'");
        assertOneLine(up, "cannot connect to the database", "start PostgreSQL there");
        assertThat(up.output()).doesNotContain("hush");
    }

    @Test
    void aMissingCompilerIsNamedWithTheRemedy() {
        cluster.sh("mkdir -p checkout/bin tools && cp '" + CheckoutPaths.ROOT
                + "/bin/partita' checkout/bin/ && ln -s $(command -v readlink) tools/"
                + " && for tool in java javac mvn; do ln -s /bin/true tools/$tool; done");
        assertOneLine(cluster.attempt("PATH=$PWD/tools checkout/bin/partita up"), "without cc", "install a C compiler");
    }

    private static void assertOneLine(ProgramResult result, String cause, String remedy) {
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.output()).hasLineCount(1).contains(cause, remedy);
    }
}
