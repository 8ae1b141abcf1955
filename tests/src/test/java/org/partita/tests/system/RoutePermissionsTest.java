package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.Api;
import org.partita.core.home.ThisHost;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.RoutePermission;
import org.partita.tests.fixture.RoutePermission.CallerKind;
import org.partita.tests.fixture.SharedFixtures;

/** Tries each line of roles.txt in each role, and checks every response for data that only the owner may see. */
@ExtendWith(SharedFixtures.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RoutePermissionsTest {
    private static final String ME = System.getProperty("user.name");
    private static final String SECRET = "hush";
    private static final Set<CallerKind> STRANGERS = EnumSet.of(
            CallerKind.ANONYMOUS,
            CallerKind.ANOTHER_USER,
            CallerKind.NAMESAKE,
            CallerKind.PARTITION_MANAGER,
            CallerKind.OPERATOR);
    private static final Pattern DENIAL =
            Pattern.compile("\"code\":(15003|15007|15019)\\b|\"status\":400.*Partita-Sign-In");
    private static final String HELD =
            "{'command': ['/bin/echo', 'hush'], 'variables': {'KEY': 'hush'}, 'resources': {'ncpus': 99},"
                    + " 'attributes': {'Job_Name': 'roles', 'Hold_Types': 'u', 'Submit_arguments': 'hush'}}";

    private final RealCluster cluster;
    private final Map<CallerKind, RestTestClient> as = new EnumMap<>(CallerKind.class);
    private final Map<String, String> things = new HashMap<>(Map.of("HERE", "roles"));
    private final RestTestClient owner;
    private final RestTestClient other;
    private final RestTestClient admin;
    private long firstRevision;

    RoutePermissionsTest(RealCluster cluster) {
        this.cluster = cluster;
        owner = RestTestClient.vouchingFor(cluster, ME);
        admin = RestTestClient.vouchingFor(cluster, ME, ThisHost.name());
        other = withToken(RestTestClient.vouchingFor(cluster, "other"), "{'expires_in': 600}");
    }

    @BeforeAll
    void setUp() {
        firstRevision = admin.get("jobs?limit=1").json().get("revision").asLong();
        cluster.qmgr(
                "set server managers += boss@login",
                "set server operators += op@login",
                "create partition roles managers = head@login",
                "create queue roles queue_type = execution, partition = roles");
        cluster.write("roles.sh", "echo $KEY; echo $PARTITA_TOKEN >$PBS_O_WORKDIR/roles.token; exec sleep 600 # hush");
        things.put(
                "RUNNING",
                cluster.sh("rm -f roles.token; qsub -N roles -S /bin/sh -j oe -o roles.out -v KEY=hush roles.sh"));
        things.put("HELD", owner.submit(HELD));
        things.put(
                "ARRAY",
                owner.submit("{'script': '#PBS -N roles -h -J 1-2 -v KEY=hush'}")
                        .replace("[]", ""));
        things.put(
                "RESERVATION",
                owner.send(
                                "POST",
                                "reservations?wait=20",
                                "{'start': 4000000000, 'duration': 60, 'resources': {'ncpus': 1}}")
                        .json()
                        .get("id")
                        .asText());
        eventually(() -> assertThat(cluster.read("roles.token")).endsWith("\n"));
        as.put(CallerKind.ANONYMOUS, new RestTestClient(cluster.url(), List.of()));
        as.put(CallerKind.ANOTHER_USER, other);
        as.put(CallerKind.NAMESAKE, RestTestClient.vouchingFor(cluster, "boss", "elsewhere"));
        as.put(CallerKind.PARTITION_MANAGER, RestTestClient.vouchingFor(cluster, "head"));
        as.put(CallerKind.OWNER, owner);
        as.put(CallerKind.READ_ONLY_TOKEN, withToken(owner, "{'read_only': true, 'expires_in': 600}"));
        as.put(CallerKind.JOB_TOKEN, bearing(cluster.read("roles.token").strip()));
        as.put(CallerKind.OPERATOR, RestTestClient.vouchingFor(cluster, "op"));
        as.put(CallerKind.MANAGER, RestTestClient.vouchingFor(cluster, "boss"));
        as.put(CallerKind.ADMINISTRATOR, admin);
    }

    @AfterAll
    void tearDown() {
        admin.send("DELETE", "reservations/" + things.get("RESERVATION"), "");
        cluster.deleteAllJobs();
        cluster.qmgr(
                "delete queue roles",
                "delete partition roles",
                "set server managers -= boss@login",
                "set server operators -= op@login");
    }

    /** A cluster that an ordinary user runs refuses other users' jobs and reservations before it checks them. */
    private static boolean isSingleUserRefusal(String answer) {
        return !ME.equals("root") && answer.contains("this cluster runs only the jobs of " + ME);
    }

    private RestTestClient withToken(RestTestClient maker, String request) {
        return bearing(maker.send("POST", "tokens", request).json().get("token").asText());
    }

    private RestTestClient bearing(String token) {
        return new RestTestClient(cluster.url(), List.of("Authorization", "Bearer " + token));
    }

    private RestTestClient.Response send(RestTestClient sender, String method, String path, String body) {
        if (body.contains("FRESH")) {
            things.put("FRESH", owner.submit(HELD));
        }
        UnaryOperator<String> filled = text -> Pattern.compile(String.join("|", things.keySet()))
                .matcher(text)
                .replaceAll(name -> things.get(name.group()));
        return sender.send(method, filled.apply(path), filled.apply(body));
    }

    @Test
    void eachRouteIsForThoseWhomTheTableNames() {
        OpenApiDocument document = OpenApiDocument.of(cluster);
        List<RoutePermission> table = RoutePermission.all(document);
        assertThat(document.operations())
                .map(OpenApiDocument.Operation::name)
                .as("each route has a line in roles.txt")
                .isSubsetOf(table.stream().map(line -> line.operation().name()).toList());
        List<String> wrong = new ArrayList<>();
        for (RoutePermission line : table) {
            as.forEach((callerKind, sender) -> {
                boolean may = line.allowed().contains(callerKind);
                if (!may || line.isHarmless()) {
                    RestTestClient.Response response =
                            send(sender, line.operation().method(), line.path(), line.body());
                    if ((DENIAL.matcher(response.text()).find() == may && !isSingleUserRefusal(response.text()))
                            || response.status() >= 500
                            || response.text().contains("the body ")
                            || (STRANGERS.contains(callerKind)
                                    && response.text().contains(SECRET))) {
                        wrong.add("%s %s %s %s: %.200s%n"
                                .formatted(callerKind, line.operation().method(), line.path(), line.body(), response));
                    }
                }
            });
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void aJobsInputIsShownToItsOwnerAndManagersOnlyAlsoAfterItsEnd() {
        String ended = owner.submit(HELD);
        owner.send("POST", "jobs/delete", "{'ids': ['" + ended + "']}");
        as.forEach((callerKind, reader) -> {
            for (String path : List.of("jobs/HELD", "jobs/" + ended, "jobs?array=ARRAY", "jobs/RUNNING/tree")) {
                assertThat(send(reader, "GET", path, "").text().contains(SECRET))
                        .as("%s reads %s", callerKind, path)
                        .isEqualTo(!STRANGERS.contains(callerKind));
            }
        });
        assertThat(other.get("jobs?history=true&search=" + SECRET).json().get("jobs"))
                .isEmpty();
        try (Stream<JsonNode> events = other.events("after=" + firstRevision)) {
            assertThat(events.takeWhile(event -> !event.get("id").asText().equals(ended))
                            .map(JsonNode::toString))
                    .anyMatch(event -> event.contains(things.get("RUNNING")))
                    .noneMatch(event -> event.contains(SECRET));
        }
    }

    @Test
    void aStreamIsItsOpenersAlone() {
        JsonNode address = send(
                        owner, "POST", "jobs/RUNNING/streams", "{'key': 'mine', 'source': {'type': 'OutputFile'}}")
                .json();
        String read = "{'address': " + address + ", 'move': {'type': 'Read', 'after': 0}}";
        for (CallerKind callerKind : EnumSet.range(CallerKind.ANOTHER_USER, CallerKind.PARTITION_MANAGER)) {
            assertThat(as.get(callerKind).send("POST", "streams", read).text()).contains("Failed");
        }
        assertThat(Base64.getDecoder()
                        .decode(owner.send("POST", "streams", read)
                                .json()
                                .get("data")
                                .asText()))
                .asString(UTF_8)
                .startsWith(SECRET);
    }

    @Test
    void noHeaderOrAttributeMakesAUserAnother() {
        RestTestClient claiming = other.withHeader(Api.USER_HEADER, ME).withHeader(Api.HOST_HEADER, ThisHost.name());
        RestTestClient inside = RestTestClient.vouchingFor(cluster, "other")
                .withHeader(Api.JOB_HEADER, cluster.read("roles.token").strip());
        for (RestTestClient sender : List.of(claiming, inside)) {
            assertThat(send(sender, "POST", "jobs/delete", "{'ids': ['HELD']}").text())
                    .containsPattern(DENIAL);
        }
        Map.of(
                        "'Job_Owner': '" + ME + "'",
                        "read only",
                        "'euser': '" + ME + "'",
                        "read only",
                        "'User_List': '" + ME + "'",
                        "Bad UID",
                        "'group_list': 'root'",
                        "Bad .ID",
                        "'parent': 'RUNNING'",
                        "Unauthorized|Bad UID",
                        "'depend': 'beforeok:HELD'",
                        "Unauthorized|Bad UID")
                .forEach((attribute, cause) -> assertThat(
                                send(other, "POST", "jobs", "{'command': ['true'], 'attributes': {" + attribute + "}}")
                                        .text())
                        .as(attribute)
                        .satisfiesAnyOf(
                                text -> assertThat(text).containsPattern(cause),
                                text -> assertThat(text).matches(RoutePermissionsTest::isSingleUserRefusal)));
        String first = owner.withHeader(Api.IDEMPOTENCY_HEADER, "roles").submit(HELD);
        assertThat(other.withHeader(Api.IDEMPOTENCY_HEADER, "roles")
                        .send("POST", "jobs", HELD)
                        .text())
                .doesNotContain(first);
    }
}
