package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Tests the parts of dashboard authentication that need no browser. */
@ExtendWith(SharedFixtures.class)
class DashboardSignInTest {
    private final RealCluster cluster;
    private final RestTestClient stranger;

    DashboardSignInTest(RealCluster cluster) {
        this.cluster = cluster;
        stranger = new RestTestClient(cluster.url(), List.of());
    }

    @Test
    void aLinkGivesOneSessionAndIsNoTokenItself() {
        String code = code(RestTestClient.vouchingFor(cluster, "visitor"));
        assertThat(bearing(code).get("jobs").status()).isEqualTo(401);

        JsonNode session = redeem(code).json();
        assertThat(session.get("user").asText()).isEqualTo("visitor");
        assertThat(session.get("expires_at").asLong()
                        - session.get("created_at").asLong())
                .isCloseTo(12 * 3600, within(5L));
        assertThat(bearing(session.get("token").asText()).get("jobs").status()).isEqualTo(200);
        assertThat(redeem(code).text()).contains("has been used or has expired");
    }

    @Test
    void aSessionHasNoMoreThanTheTokenThatAskedForIt() {
        RestTestClient reader = bearing(cluster.sh("partita token create --read-only --expires 60"));
        assertThat(reader.send("POST", "sign-in-links", "").status()).isEqualTo(403);

        RestTestClient brief = bearing(cluster.sh("partita token create --name brief --expires 600"));
        JsonNode session = redeem(code(brief)).json();
        String unused = code(brief);
        assertThat(session.get("expires_at").asLong()
                        - session.get("created_at").asLong())
                .isLessThanOrEqualTo(600);
        cluster.sh("partita token revoke brief");
        assertThat(bearing(session.get("token").asText()).get("jobs").status()).isEqualTo(401);
        assertThat(redeem(unused).status()).isEqualTo(401);
    }

    @Test
    void aSiteCanOpenTheOverviewAndNothingElse() {
        assertThat(stranger.get("overview").status()).isEqualTo(401);
        cluster.qmgr("set server public_overview=true");
        try {
            assertThat(stranger.get("overview").text()).contains("node1", "workq");
            assertThat(List.of("jobs", "events", "alerts", "nodes", "reports/usage", "schedulers/default/timeline"))
                    .allMatch(path -> stranger.get(path).status() == 401);
        } finally {
            cluster.qmgr("unset server public_overview");
        }
    }

    @Test
    void onlyThePagesFilesAreServed() {
        assertThat(List.of("/", "/web/main.js", "/web/lib/chart.js"))
                .allMatch(path -> stranger.get(path).status() == 200);
        assertThat(List.of(
                        "/web", "/web/", "/web/pages", "/web/none.js", "/web/types.d.ts", "/web/..%2fServerMain.class"))
                .allMatch(path -> stranger.get(path).status() == 404);
    }

    private static String code(RestTestClient asker) {
        return asker.send("POST", "sign-in-links", "")
                .json()
                .get("url")
                .asText()
                .split("/#/sign-in/", 2)[1];
    }

    private RestTestClient.Response redeem(String code) {
        return stranger.withHeader("Partita-Sign-In", code).send("POST", "sessions", "");
    }

    private RestTestClient bearing(String secret) {
        return stranger.withHeader("Authorization", "Bearer " + secret);
    }
}
