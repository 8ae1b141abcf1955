package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class ReservationSystemTest {
    private final RealCluster cluster;

    ReservationSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void restore() {
        eventually(() -> assertThat(
                        cluster.sh("for id in $(pbs_rstat -B | cut -d' ' -f3); do pbs_rdel $id; done; pbs_rstat -B"))
                .isEmpty());
    }

    @Test
    void aReservationOutlivesTheServerAndEndsItsJob() {
        String answer = cluster.sh("pbs_rsub -I 30 --earliest -D 600 -l select=2:ncpus=4");
        assertThat(answer).matches("R\\d+\\.\\S+ CONFIRMED");
        String queue = answer.substring(0, answer.indexOf('.'));
        String job = cluster.submitSleepJob("-q " + queue);
        cluster.awaitStates("R", job);
        assertThat(cluster.sh("pbs_rsub -I 30 -R $(date -d +2min +%Y%m%d%H%M) -D 60"))
                .contains(" DENIED\npbs_rsub: scheduler default: ");

        cluster.kill("server");
        cluster.sh("partita up");
        assertThat(cluster.sh("pbs_rstat " + queue)).contains(" RN ");
        // Retry, because the server refuses an end time that has passed by the time it reads the request.
        eventually(() -> assertThat(cluster.sh("pbs_ralter -I 30 -E $(date -d +3sec +%Y%m%d%H%M.%S) " + queue))
                .endsWith("CONFIRMED"));
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "comment")).contains("in reservation " + queue + ", which has ended");
    }

    @Test
    void aProgramCanAskAndWaitInOneRequestAndRepeatIt() {
        RestTestClient rest = RestTestClient.of(cluster).withHeader("Idempotency-Key", "weekly");
        String body = "{'start': " + (Instant.now().getEpochSecond() + 3600)
                + ", 'duration': 60, 'rrule': 'FREQ=WEEKLY;COUNT=3', 'timezone': 'Europe/Paris'}";
        JsonNode verdict = rest.send("POST", "reservations?wait=30", body).json();
        assertThat(verdict.get("state").asText()).isEqualTo("CONFIRMED");
        assertThat(rest.send("POST", "reservations", body).json()).isEqualTo(verdict);
        assertThat(rest.get("reservations")
                        .json()
                        .at("/reservations/0/reserve_count")
                        .asInt())
                .isEqualTo(3);
    }
}
