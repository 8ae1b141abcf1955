package org.partita.tests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.ThirdPartyToolCache;

/**
 * Runs real client programs that count primes on a cluster of three moms. Only the Maven profile "clients" runs this
 * test, because it installs them.
 */
@EnabledIfSystemProperty(named = ThirdPartyToolCache.PROPERTY, matches = ".+")
class RealClientsTest {
    private static final String PYTHON_CLIENTS = "dask-jobqueue=0.9.0 parsl=2026.4.20";
    private static final String ANSWER = "9592 primes from node1 node2 node3";

    @AutoClose
    private static final RealCluster CLUSTER = RealCluster.started("--nodes 3 --ncpus 2 --mem 8gb");

    @BeforeAll
    static void copyPrograms() {
        CLUSTER.sh("cp '" + CheckoutPaths.ROOT.resolve("tests/src/test/resources/clients") + "'/* .");
    }

    @AfterEach
    void theClientHasEndedItsJobs() {
        try {
            eventually(() -> assertThat(CLUSTER.sh("qselect")).isEmpty());
        } finally {
            CLUSTER.deleteAllJobs();
        }
    }

    @Test
    void dask() {
        assertThat(run(PYTHON_CLIENTS, "python with_dask.py")).contains(ANSWER);
    }

    @Test
    void parsl() {
        assertThat(run(PYTHON_CLIENTS, "python with_parsl.py")).contains(ANSWER);
    }

    @Test
    void batchtools() {
        assertThat(run("r-batchtools=0.9.18", "USER=$(id -un) Rscript with_batchtools.R"))
                .contains(ANSWER);
    }

    /** A rank that runs under a sister's shepherd must have been started by pbs_tmrsh. */
    @ParameterizedTest
    @CsvSource({"openmpi=5.0.11, 2", "openmpi=5.0.11, 1", "openmpi=4.1.6, 2", "openmpi=4.1.6, 1", "mpich=5.0.2, 2"})
    void mpi(String library, int ranksEach) {
        CLUSTER.write("mpi.sh", """
                #!/bin/sh
                #PBS -l select=3:ncpus=2:mpiprocs=%d
                #PBS -j oe -o mpi.out
                #PBS -v PATH,OMPI_ALLOW_RUN_AS_ROOT=1,OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                cd "$PBS_O_WORKDIR"
                mpiexec python with_mpi.py
                """.formatted(ranksEach));
        assertThat(run(library + " mpi4py", "qsub -W block=true mpi.sh; echo status $?; cat mpi.out"))
                .contains("status 0", 3 * ranksEach + " ranks: " + ANSWER);
    }

    private static String run(String packages, String line) {
        return CLUSTER.sh(ThirdPartyToolCache.inConda(packages) + line);
    }
}
