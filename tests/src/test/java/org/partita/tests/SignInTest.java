package org.partita.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Rest;
import org.partita.tests.fixture.Shared;

/** Who gets into the dashboard, as far as that needs no browser. */
@ExtendWith(Shared.class)
class SignInTest {
    private final Cluster cluster;
    private final Rest stranger;

    SignInTest(Cluster cluster) {
        this.cluster = cluster;
        stranger = new Rest(cluster.url(), List.of());
    }

    @Test
    void aLinkGivesOneSessionAndIsNoTokenItself() {
        String code = code(Rest.vouchingFor(cluster, "visitor"));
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
        Rest reader = bearing(cluster.sh("partita token create --read-only --expires 60"));
        assertThat(reader.send("POST", "sign-in-links", "").status()).isEqualTo(403);

        Rest brief = bearing(cluster.sh("partita token create --name brief --expires 600"));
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

    private static String code(Rest asker) {
        return asker.send("POST", "sign-in-links", "")
                .json()
                .get("url")
                .asText()
                .split("/#/sign-in/", 2)[1];
    }

    private Rest.Answer redeem(String code) {
        return stranger.with("Partita-Sign-In", code).send("POST", "sessions", "");
    }

    private Rest bearing(String secret) {
        return stranger.with("Authorization", "Bearer " + secret);
    }
}
