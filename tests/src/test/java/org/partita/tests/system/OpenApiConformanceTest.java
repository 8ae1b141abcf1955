package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.home.ThisHost;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.OpenApiDocument.Operation;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Calls every route that the OpenAPI document lists. */
@ExtendWith(SharedFixtures.class)
class OpenApiConformanceTest {
    private static final Map<String, String> QUERIES = Map.of(
            "listJobs",
            "?history=true&subjobs=true&limit=3",
            "compareFairshare",
            "?a=unknown&b=unknown",
            "getEstimate",
            "?name=STDIN");

    private final RealCluster cluster;
    private final RestTestClient manager;
    private final RestTestClient user;
    private final OpenApiDocument document;
    private final SoftAssertions softly = new SoftAssertions();

    OpenApiConformanceTest(RealCluster cluster) {
        this.cluster = cluster;
        manager = RestTestClient.vouchingFor(cluster, System.getProperty("user.name"), ThisHost.name());
        user = RestTestClient.vouchingFor(cluster, "someone");
        document = OpenApiDocument.of(cluster);
    }

    @AfterEach
    void report() {
        softly.assertAll();
    }

    @Test
    void namesAreUniqueAndReferencesLeadSomewhere() {
        assertThat(document.operations())
                .map(Operation::name)
                .doesNotHaveDuplicates()
                .contains("submitJob", "listAccessRules");
        assertThat(document.json().findValuesAsText("$ref"))
                .isNotEmpty()
                .allMatch(
                        reference -> document.json().at(reference.substring(1)).isObject());
    }

    @Test
    void everySchemaHasADescription() {
        assertThat(document.json().at("/components/schemas").properties())
                .isNotEmpty()
                .allMatch(
                        schema -> schema.getValue().path("description").asText().endsWith("."));
    }

    @Test
    void theRouterHasTheDocumentsMethodsAndNoOthers() {
        document.operations().stream()
                .collect(Collectors.groupingBy(
                        each -> each.pathWith("1"), Collectors.mapping(Operation::method, Collectors.joining(", "))))
                .forEach((path, methods) -> refused(
                        "OPTIONS " + path,
                        manager.send("OPTIONS", path, ""),
                        405,
                        "this path takes " + methods + "\""));
    }

    @Test
    void answersMatchTheirSchemas() {
        String ran = manager.submit("{'script': '#PBS -o /dev/null -j oe -S /bin/sh\\nexit 3'}");
        String array = manager.submit("{'script': '#PBS -J 1-3 -l ncpus=64 -m n -M a,b'}");
        String reservation = manager.send(
                        "POST",
                        "reservations?wait=20",
                        "{'start': 4000000000, 'duration': 60, 'resources': {'ncpus': 1}}")
                .json()
                .get("id")
                .asText();
        cluster.qmgr("create hook described");
        try {
            manager.get("jobs/" + ran + "?wait=50");
            Map<String, List<String>> examples = Map.of(
                    "jobs",
                    List.of(ran, array.replace("[]", "")),
                    "reservations",
                    List.of(reservation),
                    "hooks",
                    List.of("described"),
                    "resources",
                    List.of("ncpus"));
            for (Operation get : document.operations()) {
                JsonNode schema = get.json().at("/responses/200/content/application~1json/schema");
                if (!get.method().equals("GET")
                        || schema.isMissingNode()
                        || get.name().equals("getOpenApi")) {
                    continue;
                }
                String tag = get.json().at("/tags/0").asText();
                List<String> names = !get.path().contains("{")
                        ? List.of("")
                        : examples.containsKey(tag)
                                ? examples.get(tag)
                                : manager.get(tag).json().findValuesAsText("name");
                for (String name : names) {
                    RestTestClient.Response response =
                            manager.get(get.pathWith(name) + QUERIES.getOrDefault(get.name(), ""));
                    document.assertMatchesSchema(
                            response.status() == 200 ? schema : document.json().at("/components/schemas/Problem"),
                            response.json());
                    softly.assertThat(response.status())
                            .as("%s: %s", get, response)
                            .isIn(200, 400, 409);
                }
            }
        } finally {
            cluster.qmgr("delete hook described");
            manager.send("DELETE", "reservations/" + reservation, "");
            cluster.deleteAllJobs();
        }
    }

    @Test
    void strangersAreRefused() {
        RestTestClient stranger = new RestTestClient(cluster.url(), List.of());
        assertThat(document.operations())
                .filteredOn(Operation::isPublic)
                .map(Operation::name)
                .containsExactlyInAnyOrder("getHealth", "getMetrics", "getOpenApi", "createSession", "join");
        document.operations().stream()
                .filter(each -> !each.isPublic())
                .forEach(each -> refused(
                        each, stranger.send(each.method(), each.pathWith("1"), "{}"), 401, "Authorization: Bearer"));
    }

    @Test
    void anOrdinaryUserChangesNoConfiguration() {
        Set<String> configured = Stream.concat(
                        Stream.of("shutdown"),
                        Stream.of(ObjectKind.values()).map(kind -> kind.plural().replace('_', '-')))
                .collect(Collectors.toSet());
        Map<String, String> bodies =
                Map.of("setFairshareUsage", "{'entity': 'x', 'usage': 1}", "putHookProgram", "{'script': '#!/bin/sh'}");
        document.operations().stream()
                .filter(each -> !each.method().equals("GET")
                        && configured.contains(each.json().at("/tags/0").asText()))
                .forEach(each -> refused(
                        each,
                        user.send(each.method(), each.pathWith("default"), bodies.getOrDefault(each.name(), "{}")),
                        403,
                        "Unauthorized"));
    }

    @Test
    void wrongParametersAreNamed() {
        for (Operation each : document.operations()) {
            refused(
                    each,
                    user.send(each.method(), each.pathWith("1") + "?bogus=1", "{}"),
                    400,
                    "unknown parameter bogus");
            for (JsonNode parameter : each.json().get("parameters")) {
                String name = parameter.get("name").asText();
                if (parameter.get("in").asText().equals("query")
                        && !parameter.get("required").asBoolean()) {
                    refused(
                            each,
                            user.send(each.method(), each.pathWith("1") + "?" + name + "=a%00b", "{}"),
                            400,
                            name);
                } else if (parameter.get("in").asText().equals("path")) {
                    for (String junk : List.of("%00", "-1", "9".repeat(5000), "%ff%22")) {
                        RestTestClient.Response response = manager.send(each.method(), each.pathWith(junk), "{}");
                        softly.assertThat(response.status())
                                .as("%s: %.300s", each, response)
                                .isIn(400, 404);
                    }
                }
            }
        }
    }

    @Test
    void wrongBodiesAreNamed() {
        for (Operation each : document.operations()) {
            Function<String, RestTestClient.Response> send = text -> user.send(each.method(), each.pathWith("1"), text);
            JsonNode body = document.requestSchemaOf(each);
            if (body.isMissingNode()) {
                if (!each.isPublic()) {
                    refused(each, send.apply("{'a': 1}"), 400, "takes no body");
                }
                continue;
            }
            Map.of(
                            "{",
                            "not valid JSON",
                            "",
                            "one JSON object",
                            "null",
                            "one JSON object",
                            "[".repeat(100_000),
                            "one JSON object")
                    .forEach((text, cause) -> refused(each, send.apply(text), 400, cause));
            body.get("properties")
                    .fieldNames()
                    .forEachRemaining(
                            field -> refused(each, send.apply("{'" + field + "': [[[]]]}"), 400, "at " + field));
            body.path("required")
                    .valueStream()
                    .findFirst()
                    .ifPresent(field -> refused(each, send.apply("{}"), 400, "at " + field.asText()));
        }
    }

    @Test
    void oversizedRequestsAreRefusedUnread() throws IOException {
        String credential = "Authorization: Bearer " + cluster.sh("partita token create");
        for (Operation each : document.operations()) {
            if (!each.isPublic()) {
                softly.assertThat(sendRaw(each.method() + " " + each.pathWith("1") + " HTTP/1.1\r\nHost: x\r\n"
                                + credential + "\r\nContent-Length: 40000000\r\n\r\n"))
                        .as("%s", each)
                        .contains(" 413 ", "request size in bytes");
            }
        }
        softly.assertThat(sendRaw("GET /" + "x".repeat(66_000) + " HTTP/1.1\r\n\r\n"))
                .contains(" 413 ", "line is larger than");
        softly.assertThat(sendRaw("nonsense\r\n\r\n")).contains(" 400 ", "not valid HTTP");
        softly.assertThat(sendRaw("GET /api/v1/jobs?name=%zz HTTP/1.1\r\nHost: x\r\n" + credential + "\r\n\r\n"))
                .contains(" 400 ", "malformed");
    }

    /** Sends a raw HTTP request, and returns the response up to the end of its problem details. */
    private String sendRaw(String request) throws IOException {
        try (Socket socket = new Socket(cluster.url().getHost(), cluster.url().getPort())) {
            socket.setSoTimeout((int) RealCluster.TIMEOUT.toMillis());
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new java.util.Scanner(socket.getInputStream(), UTF_8)
                    .useDelimiter("}")
                    .next();
        }
    }

    private void refused(Object request, RestTestClient.Response response, int status, String cause) {
        softly.assertThat(response.text()).as("%s", request).contains("urn:partita:", "\"status\":" + status, cause);
        softly.assertThat(response.status()).as("%s", request).isEqualTo(status);
    }
}
