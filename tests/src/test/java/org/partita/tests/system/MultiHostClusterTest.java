package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.json.Json;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.NamespaceNetwork;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RoutePermission;
import org.partita.tests.fixture.RoutePermission.CallerKind;

/** Tests a head node, a compute host and a login host, set up as an admin would do it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MultiHostClusterTest {
    private static final String URL = "https://" + NamespaceNetwork.HUB_ADDRESS + ":15001";
    private static final String ME = System.getProperty("user.name");
    private static final String CURL = "curl -sS --cacert \"$PBS_HOME/ca.pem\" ";
    private static final String QSUB = "qsub -S /bin/sh -o localhost:/dev/null -j oe ";

    private static NamespaceNetwork network;
    private static RealCluster head;
    private static RealCluster node;
    private static RealCluster login;
    private static String join;

    @BeforeAll
    static void setUp() throws IOException {
        network = new NamespaceNetwork("head", "n1", "some-machine");
        head = network.host("head");
        node = network.host("n1");
        login = network.host("some-machine");
        join = head.sh("partita init --mom --ncpus 1 | tail -n 1");
        assertThat(node.sh(join + " --ncpus 2")).startsWith("n1 is a compute host of " + URL);
        // The printed join command passes the token only to a shell builtin. Release 0.1.0 printed it as an argument,
        // so that form is tried too.
        assertThat(join.strip()).matches("echo partita_join_\\w+ \\| partita join \\S+ --token - --ca \\S+");
        String withArgument = join.replaceFirst("echo (\\w+) \\| (.*) --token -", "$2 --token $1");
        assertThat(login.sh(withArgument + " --no-mom --name login")).startsWith("login is a login host");
    }

    @AfterAll
    static void tearDown() throws IOException {
        if (network != null) {
            network.close();
        }
    }

    @Test
    void eachHostRunsItsOwnDaemonsAndOnlyTlsListens() {
        assertThat(node.sh("partita ps")).matches("agent +n1 +\\d+\nmom +n1 +\\d+");
        assertThat(head.sh("partita host list"))
                .containsPattern("head +server .* head *\nlogin +joined .* -- *\nn1 +joined .* n1");
        String listening = "cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '$4 == \"0A\"' | wc -l";
        assertThat(Stream.of(head, node, login).map(host -> host.sh(listening))).containsExactly("1", "0", "0");
        assertThat(login.attempt("curl -sS " + URL.replace("https", "http") + "/api/v1/health")
                        .succeeded())
                .isFalse();
        assertThat(login.sh(CURL + URL + "/api/v1/health")).contains("\"writable\":true");
    }

    @Test
    void aJobSpansHostsAndItsTokenIsAnOrdinaryUsers() {
        head.write("job.sh", """
                cd "$PBS_O_WORKDIR"
                pbsdsh -o -- sh -c 'echo "$(hostname) $TMPDIR"' | sort >hosts
                ask() { curl -sS --cacert "$PARTITA_CA" -H "Authorization: Bearer $PARTITA_TOKEN" "$PARTITA_URL/api/v1/$1"; }
                ask "jobs/$PBS_JOBID" >own
                ask hosts >managed
                """);
        String job = head.sh(QSUB + "-W block=true -l select=host=n1+host=head job.sh");
        assertThat(head.read("hosts")).matches("head (/\\S+)\nn1 \\1\n");
        assertThat(head.read("own")).contains(job, "\"job_state\":\"R\"");
        assertThat(head.read("managed")).contains("only managers");
    }

    @Test
    void aHostVouchesOnlyUnderItsOwnNameAndMakesNoManager() {
        String user = ME.equals("root") ? "someone" : ME;
        assertThat(vouch(user, "login", "jobs -d '{\"script\": \"true\", \"attributes\": {\"Hold_Types\": \"u\"}}'"))
                .contains("\"id\"");
        assertThat(login.sh("qstat -f")).contains("Job_Owner = " + user + "@login");
        assertThat(vouch(ME, "head", "hosts")).contains("the credential of login, not of head");
        assertThat(vouch("root", "login", "jobs -d '{\"script\": \"true\"}'"))
                .contains("root may only look from login");
        head.qmgr("set server managers = " + ME + "@n1");
        refused(login, "qmgr -c 'set server comment = mine'", "Unauthorized");
        node.qmgr("set server comment = listed");
        refused(node, "partita host invite", "only " + ME + "@head may invite");
    }

    @Test
    void aHostsCredentialOpensNoRouteThatIsForOperatorsOrManagers() {
        OpenApiDocument document = new OpenApiDocument(Json.read(login.sh(CURL + URL + Api.OPENAPI), JsonNode.class));
        List<RoutePermission> barred = RoutePermission.all(document).stream()
                .filter(line -> line.allowed().contains(CallerKind.ADMINISTRATOR)
                        && !line.allowed().contains(CallerKind.OWNER))
                .filter(line -> !(line.path() + line.body()).matches(".*[A-Z]{4}'.*|.*/[A-Z]{4}.*"))
                .toList();
        // The host's credential vouches for the server's own account. A single curl process sends all the requests.
        String credential = new Home(login.home).readCredential();
        login.write(
                "requests",
                barred.stream()
                        .map(line -> """
                        url = "%s%s"
                        request = %s
                        data = "%s"
                        cacert = "%s"
                        header = "Authorization: Bearer %s"
                        header = "Partita-User: %s"
                        header = "Partita-Host: login"
                        write-out = "\\n"
                        """.formatted(
                                        URL,
                                        line.path(),
                                        line.operation().method(),
                                        line.body().replace("'", "\\\""),
                                        new Home(login.home).caFile(),
                                        credential,
                                        ME))
                        .collect(Collectors.joining("next\n")));
        assertThat(login.sh("curl -sS -K requests").lines())
                .hasSize(barred.size())
                .hasSizeGreaterThan(30)
                .allMatch(answer -> answer.contains("\"status\":403"));
    }

    @Test
    void daemonsSpeakOnlyForTheirOwnHost() {
        refused(login, "pbs_mom --name n1 --cgroups none", "host login may run only the mom of node login");
        refused(login, "pbs_sched -N", "host login may not run scheduler default");
        head.qmgr("create sched far sched_host=login");
        ProgramResult moved = login.attempt(
                "pbs_sched -I far -N 2>&1 | { read -r ready; echo \"$ready\"; " + "curl -sS --unix-socket "
                        + head.home.resolve("server.sock")
                        + " -H \"Authorization: Bearer " + head.sh("partita token create")
                        + "\" -X PATCH http://localhost/api/v1/schedulers/far"
                        + " -d '{\"edits\": [{\"attribute\": \"sched_host\", \"op\": \"SET\", \"value\": \"n1\"}]}' -f; cat; }");
        assertThat(moved.output()).contains("Scheduler far is connected", "host login may not run scheduler far");
    }

    @Test
    void aJoinNeedsTheRightAuthorityALiveTokenAndAFreeName() {
        String brief = head.sh("partita host invite --expires 1s");
        String elsewhere = " --home " + login.work.resolve("second");
        refused(
                login,
                join.replaceFirst("sha256:\\w+", "sha256:" + "0".repeat(64)) + elsewhere,
                "the token was not sent");
        refused(login, join + elsewhere + " --name N1", "A host has already joined as N1");
        refused(login, brief + elsewhere, "has expired");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aRevokedHostIsShutOutUntilItJoinsAgain() {
        head.qmgr("set server operators = " + ME + "@n1");
        String asToken =
                CURL + URL + "/api/v1/servers -H 'Authorization: Bearer " + node.sh("partita token create") + "'";
        assertThat(login.sh(asToken)).contains("default_queue");
        head.sh("partita host revoke n1");
        eventually(() -> assertThat(head.sh("pbsnodes n1")).contains("state = down"));
        refused(node, "qstat", "host n1 was revoked");
        assertThat(login.sh(asToken)).contains("was revoked");
        assertThat(node.sh("partita down && partita ps")).doesNotContain("mom");
        refused(node, join, "withdrawn");
        node.sh(head.sh("partita host invite --name n1"));
        head.sh(QSUB + "-W block=true -l select=host=n1:ncpus=2 -- /bin/true");
    }

    private static String vouch(String user, String host, String route) {
        return login.sh(CURL + "-H \"Authorization: Bearer $(cat \"$PBS_HOME/host.key\")\" -H 'Partita-User: " + user
                + "' -H 'Partita-Host: " + host + "' " + URL + "/api/v1/" + route);
    }

    private static void refused(RealCluster host, String line, String cause) {
        ProgramResult result = host.attempt(line);
        assertThat(result.output()).contains(cause).doesNotContain("\tat ");
        assertThat(result.status()).isNotZero();
    }
}
