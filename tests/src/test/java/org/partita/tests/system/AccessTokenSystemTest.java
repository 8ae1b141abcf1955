package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class AccessTokenSystemTest {
    private final RealCluster cluster;

    AccessTokenSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void aReadOnlyTokenReadsUntilItIsRevoked() {
        RestTestClient reader = using(cluster.sh("partita token create --name board --read-only --expires 2H"));
        assertThat(cluster.sh("partita token list"))
                .containsPattern("board .* read-only ")
                .doesNotContain("partita_");
        assertThat(cluster.attempt("partita token create --name board").output())
                .contains("already have a token named board");
        assertThat(reader.get("jobs").status()).isEqualTo(200);
        assertThat(reader.send("POST", "jobs/dry-run", "{'script': ''}").status())
                .isEqualTo(200);
        String deleted =
                cluster.sh("id=$(qsub -h -J 1-2 job.sh); qdel $id; echo $id").strip();
        assertThat(reader.send("POST", "waits", "{'ids': ['" + deleted + "']}")
                        .json()
                        .path("failed")
                        .path(0)
                        .asText())
                .isEqualTo(deleted);
        assertThat(List.of(
                        reader.send("POST", "jobs", "{'script': ''}"),
                        reader.send("POST", "tokens", "{'read_only': true}"),
                        reader.send("DELETE", "queues/workq", "")))
                .allMatch(
                        response -> response.status() == 403 && response.text().contains("read-only"));
        cluster.sh("partita token revoke board");
        assertThat(reader.get("jobs").status()).isEqualTo(401);
    }

    @Test
    void aNewTokenExpiresUnaskedAndSoonerIfItsUserCannotBeChecked() {
        RestTestClient unknown = RestTestClient.vouchingFor(cluster, "visitor");
        Map.of(RestTestClient.of(cluster), 30, unknown, 1).forEach((maker, days) -> {
            JsonNode made = maker.send("POST", "tokens", "{}").json();
            assertThat(made.path("expires_at").asLong() - made.get("created_at").asLong())
                    .isBetween(days * 86_400L - 600, days * 86_400L);
        });
        assertThat(unknown.send("POST", "tokens", "{'expires_in': 90000}").text())
                .contains("a day at most");
    }

    @Test
    void aTokenLacksAGroupThatItsUserIsNoLongerIn() {
        RestTestClient member = RestTestClient.vouchingFor(cluster, System.getProperty("user.name"))
                .withHeader(Api.GROUPS_HEADER, "former");
        RestTestClient token =
                using(member.send("POST", "tokens", "{}").json().get("token").asText());
        String job = "{'script': '', 'attributes': {'queue': 'former'}}";
        cluster.qmgr("create queue former queue_type=execution,enabled=true,acl_groups=former,acl_group_enable=true");
        try {
            assertThat(member.send("POST", "jobs/dry-run", job).status()).isEqualTo(200);
            assertThat(token.send("POST", "jobs/dry-run", job).text()).contains("acl_groups of queue former");
        } finally {
            cluster.qmgr("delete queue former");
        }
    }

    @Test
    void aTokenMakesNoneThatOutlivesIt() {
        JsonNode made = RestTestClient.vouchingFor(cluster, "maker")
                .send("POST", "tokens", "{'expires_in': 600}")
                .json();
        RestTestClient maker = using(made.get("token").asText());
        assertThat(maker.send("POST", "tokens", "{'expires_in': 601}").status()).isEqualTo(403);
        JsonNode child = maker.send("POST", "tokens", "{}").json();
        assertThat(child.get("expires_at").asLong())
                .isEqualTo(made.get("expires_at").asLong());
        assertThat(cluster.sh("partita token revoke " + made.get("id").asText()))
                .contains(child.get("id").asText());
        assertThat(using(child.get("token").asText()).get("jobs").status()).isEqualTo(401);
    }

    @Test
    void onlyManagersSeeAndRevokeTheTokensOfOthers() {
        String id = RestTestClient.vouchingFor(cluster, "owner")
                .send("POST", "tokens", "{}")
                .json()
                .get("id")
                .asText();
        // No other test class creates a token for this user.
        RestTestClient other = RestTestClient.vouchingFor(cluster, "tokenless");
        assertThat(other.get("tokens").json().get("tokens")).isEmpty();
        assertThat(List.of(
                        other.get("tokens?all=true"),
                        other.get("tokens?user=owner"),
                        other.send("DELETE", "tokens/" + id, "")))
                .map(RestTestClient.Response::status)
                .containsExactly(403, 403, 404);
        assertThat(cluster.sh("partita token list")).doesNotContain(id);
        assertThat(cluster.sh("partita token list --user owner")).contains(id);
        assertThat(cluster.sh("partita token revoke " + id + "; partita token list --all"))
                .doesNotContain(id);
    }

    @Test
    void aWaitEndsWithItsToken() {
        String job = cluster.sh("qsub -h job.sh");
        RestTestClient brief = using(cluster.sh("partita token create --expires 3s"));
        // The JDK's HTTP client retries a GET whose connection is closed, and it is the retry that gets the 401.
        assertThat(brief.get("jobs/" + job + "?wait=300").status()).isEqualTo(401);
        cluster.sh("qdel " + job);
    }

    @Test
    void aWaitEndsWithItsJobsToken() {
        String held = cluster.sh("qsub -h job.sh").strip();
        cluster.sh(
                ": >own.token; echo 'echo $PARTITA_TOKEN >$PBS_O_WORKDIR/own.token; sleep 2' | qsub -S /bin/sh -o /dev/null -j oe");
        RealCluster.eventually(() -> assertThat(cluster.read("own.token")).endsWith("\n"));
        assertThat(using(cluster.read("own.token").strip())
                        .get("jobs/" + held + "?wait=300")
                        .status())
                .isEqualTo(401);
        cluster.sh("qdel " + held);
    }

    @Test
    void aSecretThatAnotherUserHasCapturedIsUselessToThemUnlessTheyAreListedAsAProxy() {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can be several users");
        String token = RestTestClient.vouchingFor(cluster, "nobody")
                .send("POST", "tokens", "{}")
                .json()
                .get("token")
                .asText();
        String hostKey = new Home(cluster.home).readCredential();
        for (String way : List.of("", "--unix-socket '" + new Home(cluster.home).serverSocket() + "'")) {
            assertThat(curlAs("nobody", way, token, Api.JOBS)).endsWith("200");
            assertThat(curlAs("root", way, token, Api.JOBS)).endsWith("200");
            assertThat(curlAs("daemon", way, token, Api.JOBS))
                    .contains("token_proxies")
                    .endsWith("401");
            String claim = way + " -H 'Partita-User: daemon' -H 'Partita-Host: here'";
            assertThat(curlAs("root", claim, hostKey, Api.JOBS)).endsWith("200");
            assertThat(curlAs("daemon", claim, hostKey, Api.JOBS)).endsWith("401");
            assertThat(curlAs("daemon", way + " -H 'Partita-Protocol: 1'", hostKey, Api.MOM_LINK))
                    .endsWith("401");
            try {
                for (String proxies : List.of("daemon", "*")) {
                    cluster.qmgr("set server token_proxies=" + proxies);
                    assertThat(curlAs("daemon", way, token, Api.JOBS)).endsWith("200");
                    assertThat(curlAs("bin", way, token, Api.JOBS)).endsWith(proxies.equals("*") ? "200" : "401");
                }
            } finally {
                cluster.qmgr("unset server token_proxies");
            }
        }
    }

    /** Returns the answer's body, and then its status. */
    @Test
    void anotherUserCannotUseUpASignInLink() {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can be several users");
        String link = RestTestClient.vouchingFor(cluster, "nobody")
                .send("POST", "sign-in-links", "")
                .json()
                .get("url")
                .asText();
        String signIn = "-X POST -H 'Partita-Sign-In: " + link.substring(link.lastIndexOf('/') + 1) + "'";
        assertThat(curlAs("daemon", signIn, "", Api.SESSIONS)).endsWith("401");
        assertThat(curlAs("nobody", signIn, "", Api.SESSIONS)).endsWith("201");
    }

    private String curlAs(String user, String options, String secret, String path) {
        return cluster.sh("setpriv --reuid %s curl -qsS -m 30 -w '%%{http_code}' %s -H 'Authorization: Bearer %s' %s%s"
                .formatted(user, options, secret, cluster.url(), path));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    create --expires soon     | --expires takes a time
    create --expires 0        | from 1 second
    create --expires 99999d   | 100 years
    create --name a/b         | letters, digits
    list --read-only          | not an option of this subcommand
    revoke ..                 | takes ids or names
    revoke nothing            | Unknown token nothing
    """)
    void badInputNamesItsCause(String words, String cause) {
        assertThat(cluster.sh("! partita token " + words)).contains(cause);
    }

    private RestTestClient using(String token) {
        return new RestTestClient(cluster.url(), List.of("Authorization", "Bearer " + token));
    }
}
