package org.partita.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.partita.tests.fixture.ClientCache.inConda;
import static org.partita.tests.fixture.Cluster.eventually;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.partita.server.process.Account;
import org.partita.tests.fixture.Checkout;
import org.partita.tests.fixture.ClientCache;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Network;

/**
 * Real workflow tools each run a task that succeeds, one that fails and one that they cancel. Some listen on every interface, so they
 * and the cluster run on a host that has only loopback. Only the profile "clients" runs this.
 */
@EnabledIfSystemProperty(named = ClientCache.PROPERTY, matches = ".+")
class WorkflowToolsTest {
    private static final Path DRIVERS = Checkout.ROOT.resolve("tests/src/test/resources/workflows");
    private static final String PYTHON_TOOLS = "toil=9.2.0 pysqa=0.3.0 ipyparallel=9.2.0";
    private static final String DELETED = "271";

    @AutoClose
    private static Network network;

    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        // The tools look the host's name up, and there is no DNS.
        network = new Network("localhost");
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
        assumeTrue(Account.current().isRoot(), "needs a second user");
        cluster.write(
                "tool/qstat",
                "#!/bin/sh\nexec setpriv --reuid nobody '" + cluster.home + "/installation/bin/qstat' \"$@\"\n");
        run(inConda(PYTHON_TOOLS) + "chmod +x qstat; PATH=$PWD:$PATH python with_pysqa.py", "0", "3", DELETED);
    }

    /** Its jobs are a controller and engines, which outlive their tasks. */
    @Test
    void ipyparallel() {
        run(inConda(PYTHON_TOOLS) + "python with_ipyparallel.py", DELETED);
    }

    /** Its dependencies conflict with those of the other tools. */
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
        Path jars = ClientCache.jars("nextflow-24.10.5", DRIVERS.resolve("nextflow-pom.xml"));
        run(
                "python3 with_nextflow.py '" + System.getProperty("java.home") + "/bin/java' '" + jars + "'",
                "0",
                "3",
                DELETED);
    }

    /** Checks what the tool saw, that it left no job, and how the server saw its jobs end. */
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
