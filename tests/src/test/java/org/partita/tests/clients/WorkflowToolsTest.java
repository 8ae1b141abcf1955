package org.partita.tests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.partita.tests.fixture.RealCluster.eventually;
import static org.partita.tests.fixture.ThirdPartyToolCache.inConda;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.partita.server.os.OsAccount;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.NamespaceNetwork;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.ThirdPartyToolCache;

/**
 * Each real workflow tool runs a task that succeeds, one that fails and one that it cancels. Some tools listen on every
 * interface, so they and the cluster run on a host that has only loopback. Only the Maven profile "clients" runs this
 * test.
 */
@EnabledIfSystemProperty(named = ThirdPartyToolCache.PROPERTY, matches = ".+")
class WorkflowToolsTest {
    private static final Path DRIVERS = CheckoutPaths.ROOT.resolve("tests/src/test/resources/workflows");
    private static final String PYTHON_TOOLS = "toil=9.2.0 pysqa=0.3.0 ipyparallel=9.2.0";
    private static final String DELETED = "271";

    @AutoClose
    private static NamespaceNetwork network;

    private static RealCluster cluster;

    @BeforeAll
    static void start() throws IOException {
        // The host is named localhost, because the tools look its name up and there is no DNS.
        network = new NamespaceNetwork("localhost");
        cluster = network.host("localhost");
        assertThat(cluster.sh("cut -sd: -f1 /proc/net/dev")).isEqualTo("lo");
        cluster.sh("partita up --port 0 --nodes 2 --ncpus 2 --mem 4gb");
    }

    @BeforeEach
    void copyDrivers() {
        cluster.sh("rm -rf tool && cp -R '" + DRIVERS + "' tool");
    }

    @AfterEach
    void forgetJobs() {
        cluster.deleteAllJobs();
        cluster.sh("qselect -x | xargs -r qdel -x");
    }

    @Test
    void toil() {
        run(inConda(PYTHON_TOOLS) + "python with_toil.py", "0", "1", DELETED);
    }

    @Test
    void pysqa() {
        run(inConda(PYTHON_TOOLS) + "python with_pysqa.py", "0", "3", DELETED);
    }

    @Test
    void pysqaReadsTheJobsOfAnotherUser() {
        assumeTrue(OsAccount.current().isRoot(), "needs a second user");
        cluster.write(
                "tool/qstat",
                "#!/bin/sh\nexec setpriv --reuid nobody '" + cluster.home + "/installation/bin/qstat' \"$@\"\n");
        run(inConda(PYTHON_TOOLS) + "chmod +x qstat; PATH=$PWD:$PATH python with_pysqa.py", "0", "3", DELETED);
    }

    /** This tool's jobs are a controller and engines, which outlive their tasks. */
    @Test
    void ipyparallel() {
        run(inConda(PYTHON_TOOLS) + "python with_ipyparallel.py", DELETED);
    }

    /** This tool has its own environment, because its dependencies conflict with those of the others. */
    @Test
    void aiida() {
        run(inConda("aiida-core=2.7.2") + "python with_aiida.py", "0", "3", DELETED);
    }

    @Test
    void snakemake() {
        requireDebianPackage("snakemake", "snakemake --version");
        run("python3 with_snakemake.py", "0", "1", DELETED);
    }

    @Test
    void futureBatchtools() {
        requireDebianPackage("r-cran-future.batchtools", "Rscript -e 'library(future.batchtools)'");
        run("Rscript with_future.R", "0", "3", DELETED);
    }

    @Test
    void batchtoolsArray() {
        requireDebianPackage("r-cran-future.batchtools", "Rscript -e 'library(batchtools)'");
        run("Rscript with_batchtools_array.R", "0", "3", DELETED);
    }

    @Test
    void nextflow() {
        Path jars = ThirdPartyToolCache.jars("nextflow-24.10.5", DRIVERS.resolve("nextflow-pom.xml"));
        run(
                "python3 with_nextflow.py '" + System.getProperty("java.home") + "/bin/java' '" + jars + "'",
                "0",
                "3",
                DELETED);
    }

    /**
     * Runs a tool, and checks what it reported, that it left no job behind, and the exit statuses that the server
     * recorded.
     */
    private static void run(String line, String... exitStatuses) {
        assertThat(cluster.sh("cd tool; export HOME=$PWD TMPDIR=$PWD USER=$(id -un); " + line))
                .contains("succeeded: ran as PBS_BATCH", "failed: True", "cancelled: True");
        eventually(() -> assertThat(cluster.sh("qselect")).isEmpty());
        assertThat(cluster.sh("qstat -xtf | sed -n 's/^ *Exit_status = //p'").lines())
                .contains(exitStatuses);
    }

    private static void requireDebianPackage(String name, String trial) {
        assertThat(cluster.attempt(trial).succeeded())
                .as("needs: apt-get install %s", name)
                .isTrue();
    }
}
