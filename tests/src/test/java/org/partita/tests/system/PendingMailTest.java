package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.TestPostgres;

class PendingMailTest {
    /** The cluster's own PostgreSQL would be out of reach if any of these were followed. */
    private static final String LIBPQ_VARIABLES =
            "PGHOST=$PWD/nowhere PGUSER=nobody PGSSLMODE=verify-full PGSERVICE=none";

    @Test
    void mailOutlivesAKilledServerAndIsNotSentAgainAfterARestore() {
        try (RealCluster cluster = RealCluster.started(LIBPQ_VARIABLES, "")) {
            cluster.sh("chmod -x sendmail");
            cluster.sh("qsub -S /bin/sh -W block=true -N silent job.sh");
            cluster.sh("qsub -S /bin/sh -W block=true -m be -N owed job.sh");
            cluster.kill("server");
            assertThat(pending(cluster)).hasSize(2).allMatch(mail -> mail.contains("owed"));
            assertThat(TestPostgres.query(
                            cluster,
                            "SELECT relname::text FROM pg_class WHERE relname = 'pending_mail' AND relacl IS NULL"))
                    .as("only its owner can read the table")
                    .hasSize(1);
            TestPostgres.query(cluster, "INSERT INTO partita.pending_mail (at, record) VALUES (1, '{}')");

            cluster.sh("partita backup copy && chmod +x sendmail && partita up");
            RealCluster.eventually(() -> assertThat(pending(cluster)).isEmpty());
            assertThat(cluster.read("mail")).containsOnlyOnce("Begun execution").containsOnlyOnce("Exit_status=0");
            RealCluster.eventually(
                    () -> assertThat(cluster.attempt("partita check").output()).contains("cannot be read"));

            cluster.sh("rm mail && partita restore --force copy");
            cluster.sh("qsub -S /bin/sh -W block=true -m e -N later job.sh");
            RealCluster.eventually(() -> assertThat(pending(cluster)).isEmpty());
            assertThat(cluster.read("mail")).contains("later").doesNotContain("owed");

            // This is how a cluster is moved, with nothing done since its backup.
            cluster.sh("partita restore --force --live --no-hold copy");
            RealCluster.eventually(() -> assertThat(cluster.read("mail")).contains("owed"));
        }
    }

    private static List<String> pending(RealCluster cluster) {
        return TestPostgres.query(cluster, "SELECT record::text FROM partita.pending_mail");
    }
}
