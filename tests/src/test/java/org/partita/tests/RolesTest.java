package org.partita.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.Cluster.eventually;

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
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Document;
import org.partita.tests.fixture.Permission;
import org.partita.tests.fixture.Permission.Who;
import org.partita.tests.fixture.Rest;
import org.partita.tests.fixture.Shared;

/** Tries each line of roles.txt in each role, and looks in every answer for what is the owner's alone. */
@ExtendWith(Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RolesTest {
    private static final String ME = System.getProperty("user.name");
    private static final String SECRET = "hush";
    private static final Set<Who> STRANGERS =
            EnumSet.of(Who.ANONYMOUS, Who.ANOTHER_USER, Who.NAMESAKE, Who.PARTITION_MANAGER, Who.OPERATOR);
    private static final Pattern DENIAL =
            Pattern.compile("\"code\":(15003|15007|15019)\\b|\"status\":400.*Partita-Sign-In");
    private static final String HELD =
            "{'command': ['/bin/echo', 'hush'], 'variables': {'KEY': 'hush'}, 'resources': {'ncpus': 99},"
                    + " 'attributes': {'Job_Name': 'roles', 'Hold_Types': 'u', 'Submit_arguments': 'hush'}}";

    private final Cluster cluster;
    private final Map<Who, Rest> as = new EnumMap<>(Who.class);
    private final Map<String, String> things = new HashMap<>(Map.of("HERE", "roles"));
    private final Rest owner;
    private final Rest other;
    private final Rest admin;
    private long firstRevision;

    RolesTest(Cluster cluster) {
        this.cluster = cluster;
        owner = Rest.vouchingFor(cluster, ME);
        admin = Rest.vouchingFor(cluster, ME, ThisHost.name());
        other = withToken(Rest.vouchingFor(cluster, "other"), "{'expires_in': 600}");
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
        as.put(Who.ANONYMOUS, new Rest(cluster.url(), List.of()));
        as.put(Who.ANOTHER_USER, other);
        as.put(Who.NAMESAKE, Rest.vouchingFor(cluster, "boss", "elsewhere"));
        as.put(Who.PARTITION_MANAGER, Rest.vouchingFor(cluster, "head"));
        as.put(Who.OWNER, owner);
        as.put(Who.READ_ONLY_TOKEN, withToken(owner, "{'read_only': true, 'expires_in': 600}"));
        as.put(Who.JOB_TOKEN, bearing(cluster.read("roles.token").strip()));
        as.put(Who.OPERATOR, Rest.vouchingFor(cluster, "op"));
        as.put(Who.MANAGER, Rest.vouchingFor(cluster, "boss"));
        as.put(Who.ADMINISTRATOR, admin);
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

    /** An ordinary user's cluster refuses others' jobs and reservations before it looks at them. */
    private static boolean servesOnlyMe(String answer) {
        return !ME.equals("root") && answer.contains("this cluster runs only the jobs of " + ME);
    }

    private Rest withToken(Rest maker, String request) {
        return bearing(maker.send("POST", "tokens", request).json().get("token").asText());
    }

    private Rest bearing(String token) {
        return new Rest(cluster.url(), List.of("Authorization", "Bearer " + token));
    }

    private Rest.Answer send(Rest sender, String method, String path, String body) {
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
        Document document = Document.of(cluster);
        List<Permission> table = Permission.all(document);
        assertThat(document.operations())
                .map(Document.Operation::name)
                .as("each route has a line in roles.txt")
                .isSubsetOf(table.stream().map(line -> line.operation().name()).toList());
        List<String> wrong = new ArrayList<>();
        for (Permission line : table) {
            as.forEach((who, sender) -> {
                boolean may = line.allowed().contains(who);
                if (!may || line.isHarmless()) {
                    Rest.Answer answer = send(sender, line.operation().method(), line.path(), line.body());
                    if ((DENIAL.matcher(answer.text()).find() == may && !servesOnlyMe(answer.text()))
                            || answer.status() >= 500
                            || answer.text().contains("the body ")
                            || (STRANGERS.contains(who) && answer.text().contains(SECRET))) {
                        wrong.add("%s %s %s %s: %.200s%n"
                                .formatted(who, line.operation().method(), line.path(), line.body(), answer));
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
        as.forEach((who, reader) -> {
            for (String path : List.of("jobs/HELD", "jobs/" + ended, "jobs?array=ARRAY", "jobs/RUNNING/tree")) {
                assertThat(send(reader, "GET", path, "").text().contains(SECRET))
                        .as("%s reads %s", who, path)
                        .isEqualTo(!STRANGERS.contains(who));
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
        for (Who who : EnumSet.range(Who.ANOTHER_USER, Who.PARTITION_MANAGER)) {
            assertThat(as.get(who).send("POST", "streams", read).text()).contains("Failed");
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
        Rest claiming = other.with(Api.USER_HEADER, ME).with(Api.HOST_HEADER, ThisHost.name());
        Rest inside = Rest.vouchingFor(cluster, "other")
                .with(Api.JOB_HEADER, cluster.read("roles.token").strip());
        for (Rest sender : List.of(claiming, inside)) {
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
                                text -> assertThat(text).matches(RolesTest::servesOnlyMe)));
        String first = owner.with(Api.IDEMPOTENCY_HEADER, "roles").submit(HELD);
        assertThat(other.with(Api.IDEMPOTENCY_HEADER, "roles")
                        .send("POST", "jobs", HELD)
                        .text())
                .doesNotContain(first);
    }
}
