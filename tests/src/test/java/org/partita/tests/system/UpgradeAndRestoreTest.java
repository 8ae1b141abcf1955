package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.partita.server.os.OsProcesses;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.TestPostgres;

/** Upgrades, backs up and restores one cluster while its jobs run. */
class UpgradeAndRestoreTest {
    private final RealCluster cluster = new RealCluster();

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void jobsOutliveAnUpgradeAndARestoreAndNoneRunsTwiceUnasked() {
        cluster.sh("partita up --port 0 --ncpus 4");
        cluster.write("marked.sh", """
                #PBS -S /bin/sh
                cd "$PBS_O_WORKDIR"
                echo $$ >>"$PBS_JOBNAME.starts"
                until [ -e "$PBS_JOBNAME.end" ]; do sleep 0.1; done
                exit 7
                """);
        cluster.sh("(qsub -N lasting -W block=true marked.sh; echo $? >blocked) >lasting.id 2>&1 &");
        // Wait until this job is submitted, because the next two would fill the node if they overtook it.
        RealCluster.eventually(() -> assertThat(cluster.read("lasting.id")).endsWith("\n"));
        String brief = cluster.sh("qsub -N brief marked.sh");
        String waiting = cluster.sh("qsub -N waiting -l ncpus=3 marked.sh");
        awaitStart("lasting");
        awaitStart("brief");
        String lasting = cluster.read("lasting.id").strip();

        upgrade();
        assertThat(cluster.states(lasting, brief, waiting)).isEqualTo("RRQ");

        cluster.sh("echo '# mine' >$PBS_HOME/mom_priv/config && partita backup copy && rm $PBS_HOME/mom_priv/config");
        assertThat(cluster.sh("stat -c %a copy")).isEqualTo("600");
        cluster.sh("touch brief.end waiting.end");
        cluster.awaitStates("FF", brief, waiting);
        String later = cluster.sh("qsub -N later marked.sh");
        ProcessHandle laterScript = awaitStart("later");

        assertThat(cluster.attempt("partita restore copy").output())
                .hasLineCount(1)
                .contains("--force");
        assertThat(cluster.states(later)).isEqualTo("R");
        assertThat(cluster.sh("partita restore --force copy"))
                .as("it replaces a live cluster")
                .doesNotContain("restored_copy");

        cluster.awaitStates("RHH", lasting, brief, waiting);
        assertThat(cluster.attribute(brief, "comment")).contains("ended after the backup");
        assertThat(cluster.attribute(waiting, "comment")).contains("may have run since the backup");
        assertThat(cluster.home.resolve("mom_priv/config")).hasContent("# mine");
        assertThat(cluster.attempt("qstat -x " + later).output()).contains("Unknown Job Id");
        RealCluster.eventually(() -> assertThat(OsProcesses.isGone(laterScript)).isTrue());
        assertThat(cluster.sh("qsub -S /bin/sh job.sh")).startsWith("4.");

        cluster.sh("touch lasting.end");
        RealCluster.eventually(() -> assertThat(cluster.read("blocked")).isEqualTo("7\n"));
        RealCluster.eventually(() ->
                assertThat(cluster.sh("cat $PBS_HOME/server_priv/accounting/*")).containsOnlyOnce(";E;" + lasting));
        assertThat(cluster.sh("cat lasting.starts brief.starts waiting.starts")).hasLineCount(3);
        cluster.sh("qrls -h o " + brief + " " + waiting);
        cluster.awaitStates("FF", brief, waiting);
        assertThat(cluster.sh("cat brief.starts waiting.starts")).hasLineCount(4);
        rehearseRestoreOnCopy();
    }

    /**
     * Checks that a restored copy sends no mail until it is made live. Mail is sent in order, so the first job's mail
     * would have come before the second's.
     */
    private void rehearseRestoreOnCopy() {
        try (RealCluster copy = new RealCluster()) {
            String restore = "partita restore --force --port 0 " + cluster.work.resolve("copy");
            assertThat(copy.sh(restore)).contains("unset server restored_copy");
            String mailing = "qsub -S /bin/sh -W block=true -m e -N %s job.sh";
            copy.sh(mailing.formatted("rehearsal"));
            assertThat(copy.sh("partita check || :")).contains("restored copy");
            copy.qmgr("unset server restored_copy");
            copy.sh(mailing.formatted("real"));
            RealCluster.eventually(() -> assertThat(copy.read("mail")).contains("real"));
            assertThat(copy.read("mail")).doesNotContain("rehearsal", "lasting", "brief");
        }
    }

    private void upgrade() {
        List<String> before = cluster.sh("partita ps").lines().toList();
        cluster.sh("cp -a '" + CheckoutPaths.INSTALLATION + "' newer && echo newer >newer/build-id");

        String flip = "UPDATE partita.flyway_schema_history SET checksum = ~checksum";
        TestPostgres.query(cluster, flip);
        assertThat(cluster.attempt("newer/bin/partita up").output())
                .hasLineCount(1)
                .contains("cannot open the schema");
        assertThat(cluster.sh("partita ps").lines()).containsExactlyElementsOf(before);
        TestPostgres.query(cluster, flip);

        assertThat(cluster.sh("newer/bin/partita up")).contains("running jobs go on");

        assertThat(cluster.sh("partita ps").lines())
                .hasSameSizeAs(before)
                .noneMatch(line -> line.matches(".*\\d") && before.contains(line));
        assertThat(cluster.home.resolve("installation/build-id")).hasContent("newer");
    }

    private ProcessHandle awaitStart(String name) {
        RealCluster.eventually(() -> assertThat(cluster.read(name + ".starts")).endsWith("\n"));
        return ProcessHandle.of(Long.parseLong(cluster.read(name + ".starts").strip()))
                .orElseThrow();
    }
}
