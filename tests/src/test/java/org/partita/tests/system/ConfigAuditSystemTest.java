package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.AlertKind;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Tests partita check, the log of configuration changes, and access to alerts, on a real cluster. */
@ExtendWith(SharedFixtures.class)
class ConfigAuditSystemTest {
    private final RealCluster cluster;

    ConfigAuditSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void checkNamesTheRemedyAndChangesKeepTheOldValues() {
        cluster.qmgr(
                "create queue audited queue_type=execution,enabled=true,started=true,resources_min.ncpus=2",
                "set queue audited resources_min.ncpus=900");
        ProgramResult check = cluster.attempt("partita check");
        cluster.qmgr("delete queue audited");
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.output())
                .contains("error: queue audited: none of its jobs can run", "    remedy: lower the first");
        assertThat(cluster.sh("partita check || true")).doesNotContain("audited");

        String user = System.getProperty("user.name");
        assertThat(cluster.sh("partita changes queue audited RESOURCES_MIN --user " + user)
                        .lines())
                .allMatch(line -> line.contains("  " + user + "@"))
                .map(line -> line.substring(line.indexOf("resources_min")))
                .containsExactly(
                        "resources_min.ncpus = 2, was (unset)",
                        "resources_min.ncpus = 900, was 2",
                        "resources_min.ncpus = (unset), was 900");
        RestTestClient rest = RestTestClient.of(cluster);
        JsonNode last = rest.get("changes?name=audited&last=5").json();
        assertThat(last.get("more").asBoolean()).isTrue();
        assertThat(last.at("/changes/0/action").asText()).isEqualTo("deleted");
        assertThat(rest.get("changes?name=audited&last=1&before=" + last.at("/changes/0/id"))
                        .json()
                        .at("/changes/0/old_value")
                        .asText())
                .isEqualTo("2");
    }

    @Test
    void usersGetAlertsButNoAuditAndNoSecret() {
        cluster.qmgr("set server alert_webhook=http://127.0.0.1:9/SECRET");
        RestTestClient user = RestTestClient.vouchingFor(cluster, "visitor");
        String seen = user.get("servers").text() + cluster.sh("partita snapshot; partita changes server");
        cluster.qmgr("unset server alert_webhook");
        assertThat(seen).contains("alert_webhook = http://127.0.0.1:9/***").doesNotContain("SECRET");
        assertThat(user.get("alerts").json().get("alerts").isArray()).isTrue();
        assertThat(Stream.of("check", "changes").map(user::get)).allMatch(response -> response.status() == 403);
    }

    @Test
    void thePrometheusRulesNameOnlyWhatIsServedAndCoverEveryAlert() throws IOException {
        String rules = Files.readString(CheckoutPaths.INSTALLATION.resolve("share/prometheus/partita.rules.yml"));
        List<String> served =
                RestTestClient.of(cluster).get("/metrics").text().lines().toList();
        List<MatchResult> selectors = Pattern.compile("(partita_\\w+)(?:\\{([^}]*)})?")
                .matcher(rules)
                .results()
                .toList();
        assertThat(selectors)
                .isNotEmpty()
                .allSatisfy(selector -> assertThat(served)
                        .as(selector.group())
                        .anyMatch(line -> line.matches(selector.group(1) + "[{ ].*")
                                && line.contains(Objects.requireNonNullElse(selector.group(2), ""))));
        assertThat(AlertKind.values())
                .allSatisfy(kind -> assertThat(rules).contains("partita_alerts{kind=\"" + kind + "\"}"));
    }
}
