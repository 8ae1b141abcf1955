package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class ResourceEstimateSystemTest {
    private static final String QSUB = "qsub -S /bin/sh -o /dev/null -e /dev/null ";

    @Test
    void similarJobsOutgrowTheirSoftMemAndTeachAnEstimate(RealCluster cluster) {
        cluster.write("grow.sh", "dd if=/dev/zero of=/dev/null bs=40M count=1");
        String deleted = cluster.submitSleepJob("-N learn0");
        cluster.awaitStates("R", deleted);
        String[] jobs = {
            cluster.sh(QSUB + "-N learn1 -l walltime=1 -- /bin/sleep 600"),
            cluster.sh(QSUB + "-N learn22 -J 1-2 -l soft_mem=1mb,mem=256mb grow.sh"),
            cluster.sh(QSUB + "-N learn -l soft_mem=1mb grow.sh"),
            cluster.sh(QSUB + "-N learn4 -- /bin/false"),
            cluster.sh(QSUB + "-N learnt grow.sh"),
            deleted
        };
        cluster.sh("qdel " + deleted);
        cluster.awaitStates("FFFFFF", jobs);

        JsonNode estimate =
                RestTestClient.of(cluster).get("estimate?name=learn9").json();
        assertThat(estimate.get("succeeded").intValue()).isEqualTo(3);
        assertThat(estimate.get("killed").intValue()).isEqualTo(1);
        assertThat(estimate.at("/resources/2/used/least").textValue()).matches("[4-9]\\dmb");
        assertThat(RestTestClient.vouchingFor(cluster, "someone")
                        .get("estimate?name=learn9")
                        .json()
                        .get("suggested"))
                .isEmpty();
        String text = cluster.sh("partita estimate --name learn");
        assertThat(text).contains("3 succeeded, 1 killed", "Suggested: -l walltime=00:01:00,mem=");
        String next = cluster.sh(QSUB + text.split("Suggested: ", 2)[1] + " grow.sh");
        cluster.awaitStates("F", next);
        assertThat(cluster.attribute(next, "Exit_status")).isEqualTo("0");
        assertThat(cluster.attempt("partita estimate --name unheard").output())
                .contains("no job of yours named like unheard");
    }
}
