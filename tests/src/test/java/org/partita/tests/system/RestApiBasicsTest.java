package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.Api;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.Home;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class RestApiBasicsTest {
    private static final String HELD =
            "{'script': 'true', 'attributes': {'Hold_Types': 'u'}, 'variables': {'PIN': '007'}}";

    private final RealCluster cluster;
    private final RestTestClient rest;

    RestApiBasicsTest(RealCluster cluster) {
        this.cluster = cluster;
        rest = RestTestClient.of(cluster);
    }

    @AfterEach
    void deleteJobs() {
        cluster.deleteAllJobs();
    }

    @Test
    void aProgramSubmitsAndWaits() {
        String id = rest.submit(
                "{'command': ['sh', '-c', 'echo $A; exit 4'], 'variables': {'A': 'hello', 'PBS_O_WORKDIR': '"
                        + cluster.work + "'}," + " 'attributes': {'Output_Path': 'rest.out', 'Join_Path': 'oe'}}");
        assertThat(rest.get("jobs/" + id + "?wait=50").json().get("Exit_status").intValue())
                .isEqualTo(4);
        assertThat(cluster.read("rest.out")).endsWith("hello\n");
    }

    @Test
    void onlyHealthAndMetricsAnswerStrangers() {
        RestTestClient stranger = new RestTestClient(cluster.url(), List.of());
        assertThat(stranger.get("health").json().get("nodes_up").intValue()).isEqualTo(2);
        assertThat(stranger.get("/metrics").text())
                .contains("partita_nodes{state=\"up\"} 2", "partita_commit_seconds_count");
        for (RestTestClient client : List.of(
                stranger, stranger.withHeader("Authorization", "Bearer guess").withHeader(Api.USER_HEADER, "root"))) {
            assertThat(Stream.of("jobs", "jobs/0", "queues", "links/mom", "links/sched")
                            .map(client::get))
                    .allMatch(response -> response.status() == 401);
            assertThat(client.send("POST", "tokens", "").status()).isEqualTo(401);
        }
    }

    @ParameterizedTest
    @CsvSource({"mom, 1", "sched, 2"})
    void onlyAMomIsAnsweredInAnOlderProtocol(String daemon, int answered) throws IOException {
        try (Socket socket = new Socket(cluster.url().getHost(), cluster.url().getPort())) {
            socket.getOutputStream()
                    .write(String.join(
                                    "\r\n",
                                    "GET /api/v1/links/" + daemon + " HTTP/1.1",
                                    "Host: localhost",
                                    "Authorization: Bearer " + new Home(cluster.home).readCredential(),
                                    "Connection: Upgrade",
                                    "Upgrade: websocket",
                                    "Sec-WebSocket-Version: 13",
                                    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
                                    FormatVersion.LINK_HEADER + ": 1",
                                    "\r\n")
                            .getBytes(UTF_8));
            Stream<String> head = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                    .lines()
                    .takeWhile(line -> !line.isEmpty());
            assertThat(head).anyMatch((FormatVersion.LINK_HEADER + ": " + answered)::equalsIgnoreCase);
        }
    }

    @Test
    void aLinkThatGivesNoProtocolIsRefused() {
        var response = new RestTestClient(cluster.url(), List.of())
                .withHeader("Authorization", "Bearer " + new Home(cluster.home).readCredential())
                .get("links/mom");
        assertThat(response.status()).isEqualTo(400);
        assertThat(response.text()).contains("does not give its link protocol");
    }

    @Test
    void aRepeatedKeyGivesTheSameJobEvenAtOnceOrAfterItsEnd() {
        RestTestClient keyed = rest.withHeader(Api.IDEMPOTENCY_HEADER, "once");
        List<CompletableFuture<String>> racing = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> keyed.submit(HELD)))
                .limit(8)
                .toList();
        String id = racing.get(0).join();
        assertThat(racing).map(CompletableFuture::join).containsOnly(id);
        assertThat(cluster.sh("qselect")).isEqualTo(id);
        cluster.sh("qdel " + id);
        assertThat(keyed.submit(HELD)).isEqualTo(id);
    }

    @Test
    void anotherUserSeesWhereAJobWasSubmittedAndNoOtherVariable() {
        String submission = "{'command': ['echo', 'hush'], 'attributes': {'Hold_Types': 'u'%s}, 'variables': {%s}}";
        String variables = "'PBS_O_WORKDIR': '/w', 'PIN': '%s'";
        String small = rest.submit(submission.formatted("", variables.formatted("hush")));
        String large = rest.submit(submission.formatted("", variables.formatted("hush".repeat(20_000))));
        String array =
                rest.submit(submission.formatted(", 'array_indices_submitted': '1-2'", variables.formatted("hush")));
        String nowhere = rest.submit(HELD);
        cluster.sh("qdel " + small);
        RestTestClient other = RestTestClient.vouchingFor(cluster, "someone");

        for (String id : List.of(small, large, array.replace("[]", "%5B1%5D"))) {
            RestTestClient.Response shown = other.get("jobs/" + id);
            assertThat(shown.json().get("Variable_List")).hasToString("{\"PBS_O_WORKDIR\":\"/w\"}");
            assertThat(shown.text()).doesNotContain("hush");
        }
        assertThat(other.get("jobs/" + nowhere).json().get("Variable_List")).hasToString("{}");
        assertThat(other.get("jobs").text()).contains("PBS_O_WORKDIR").doesNotContain("PIN");
    }

    @Test
    void anotherUserSeesAJobButNotItsEnvironment() {
        String id = rest.submit(HELD);
        RestTestClient other = RestTestClient.vouchingFor(cluster, "someone");
        assertThat(rest.get("jobs/" + id).json().at("/Variable_List/PIN").textValue())
                .isEqualTo("007");
        assertThat(other.get("jobs/" + id).text()).contains("Job_Name").doesNotContain("PIN");
        assertThat(other.send("POST", "jobs/delete", "{'ids': ['" + id + "']}")
                        .json()
                        .at("/errors/0/code")
                        .intValue())
                .isEqualTo(15007);

        cluster.qmgr("set server query_other_jobs=false");
        try {
            assertThat(other.get("jobs/" + id).status()).isEqualTo(403);
            assertThat(other.get("jobs?history=true").json().get("jobs")).isEmpty();
        } finally {
            cluster.qmgr("unset server query_other_jobs");
        }
    }

    @Test
    void aLongListingMergesLiveAndFinishedJobsInOrder() {
        cluster.qmgr("create queue paged queue_type=execution,enabled=true");
        List<String> ids = Stream.generate(() -> rest.submit("{'script': '', 'attributes': {'queue': 'paged'}}"))
                .limit(600)
                .toList();
        cluster.sh(
                "qdel " + IntStream.range(0, 300).mapToObj(i -> ids.get(2 * i)).collect(Collectors.joining(" ")));
        JsonNode jobs = rest.get("jobs?queue=paged&history=true").json().get("jobs");
        assertThat(jobs).map(job -> job.get("id").asText()).isEqualTo(ids);
        assertThat(rest.get("jobs?queue=paged&fields=job_state").json().get("jobs"))
                .hasSize(300)
                .allMatch(job -> job.size() == 2);
        cluster.deleteAllJobs();
        cluster.qmgr("delete queue paged");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POST  | jobs              | {                                         | 400 | not valid JSON
            POST  | jobs              | []                                        | 400 | one JSON object
            POST  | jobs              | {'scrip': ''}                             | 400 | unknown field, scrip
            POST  | jobs              | {'script': '', 'variables': {'A': null}}  | 400 | variables.A
            POST  | jobs/delete       | {}                                        | 400 | Invalid request
            POST  | jobs/hold         | {'ids': ['x']}                            | 400 | not a job id
            PATCH | queues/workq      | {'edits': [{'attribute': 'Priority'}]}    | 400 | edits.0
            POST  | access-rules      | {'name': 'a', 'edits': [{'op': 'put'}]}   | 400 | one of [SET, ADD
            GET   | jobs?usr=x        | ""                                        | 400 | unknown parameter usr
            GET   | jobs/99999999     | ""                                        | 404 | Unknown Job Id
            GET   | queues/workk      | ""                                        | 404 | did you mean workq
            GET   | nothing           | ""                                        | 404 | No such route
            """)
    void aBadRequestGetsAProblemThatNamesTheCause(String method, String path, String body, int status, String cause) {
        RestTestClient.Response response = rest.send(method, path, body);
        assertThat(response.status()).isEqualTo(status);
        assertThat(response.text()).contains("urn:partita:", cause);
    }
}
