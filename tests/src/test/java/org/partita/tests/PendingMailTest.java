package org.partita.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Postgres;

class PendingMailTest {
    /** The cluster's own PostgreSQL would be out of reach if any of these were followed. */
    private static final String LIBPQ_VARIABLES =
            "PGHOST=$PWD/nowhere PGUSER=nobody PGSSLMODE=verify-full PGSERVICE=none";

    @Test
    void mailOutlivesAKilledServerAndIsNotSentAgainAfterARestore() {
        try (Cluster cluster = Cluster.started(LIBPQ_VARIABLES, "")) {
            cluster.sh("chmod -x sendmail");
            cluster.sh("qsub -S /bin/sh -W block=true -N silent job.sh");
            cluster.sh("qsub -S /bin/sh -W block=true -m be -N owed job.sh");
            cluster.kill("server");
            assertThat(pending(cluster)).hasSize(2).allMatch(mail -> mail.contains("owed"));
            assertThat(Postgres.query(
                            cluster,
                            "SELECT relname::text FROM pg_class WHERE relname = 'pending_mail' AND relacl IS NULL"))
                    .as("only its owner can read the table")
                    .hasSize(1);
            Postgres.query(cluster, "INSERT INTO partita.pending_mail (at, record) VALUES (1, '{}')");

            cluster.sh("partita backup copy && chmod +x sendmail && partita up");
            Cluster.eventually(() -> assertThat(pending(cluster)).isEmpty());
            assertThat(cluster.read("mail")).containsOnlyOnce("Begun execution").containsOnlyOnce("Exit_status=0");
            Cluster.eventually(
                    () -> assertThat(cluster.attempt("partita check").output()).contains("cannot be read"));

            cluster.sh("rm mail && partita restore --force copy");
            cluster.sh("qsub -S /bin/sh -W block=true -m e -N later job.sh");
            Cluster.eventually(() -> assertThat(pending(cluster)).isEmpty());
            assertThat(cluster.read("mail")).contains("later").doesNotContain("owed");

            // This is how a cluster is moved, with nothing done since its backup.
            cluster.sh("partita restore --force --live --no-hold copy");
            Cluster.eventually(() -> assertThat(cluster.read("mail")).contains("owed"));
        }
    }

    private static List<String> pending(Cluster cluster) {
        return Postgres.query(cluster, "SELECT record::text FROM partita.pending_mail");
    }
}
