package org.partita.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobAttributes;
import org.partita.core.json.Json;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Text;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.TestPostgres;

/**
 * Gives every attribute, resource and route extreme values, on a real cluster. Each may be refused. What is accepted must be stored, run,
 * loaded again, listed and reported without a failure. The attributes come from their tables and the routes from the OpenAPI document, so
 * new ones join by themselves. {@code -Dseed} draws other values, and {@code -Dvalues=99} tries them all.
 */
class ExtremeValuesTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int VALUES = Integer.getInteger("values", 3);

    /**
     * These operations would stop the test's server, revoke its credential or remove its objects, or would never
     * answer.
     */
    private static final Pattern SKIPPED_OPERATIONS = Pattern.compile("shutDown|followEvents|revokeHost");

    /** The server closes the connection if a request's URL or headers are much longer than this. */
    private static final int MAX_PARAMETER_LENGTH = 5000;

    private static final String LOGGED_FAILURE = "ERROR|Exception|Cannot read the record|A query failed";
    private static final Pattern FAILURE = Pattern.compile("Exception|internal error|\\tat |cannot reach its database");
    private static final String LISTINGS = """
            qstat -xt;qstat -xa;qstat -xans1w;qstat -xG;qstat -xM;qstat -xp;qstat -T;qstat -xf;qstat -xf -F json;qstat -xf -F dsv
            qstat -q;qstat -Qf;qstat -Bf;qselect -x -l walltime.gt.1;pbsnodes -av;pbsnodes -a;pbsnodes -aSj;pbsnodes -aS
            pbs_rstat;pbs_rstat -f;pbsfs;qmgr -c 'print server';qmgr -c 'print node @default';qmgr -c 'list sched'
            partita check;partita changes;partita token list;partita balance;partita policy
            partita report usage;partita report usage --resource mem;partita report machine;partita report nodes
            partita report jobs;partita report jobs --by project;partita report fairshare""";

    private final ExtremeValues extremes = new ExtremeValues(new Random(SEED));
    private final List<ResourceDef> custom = Stream.of(ResourceType.values())
            .flatMap(type -> type.isNumeric()
                    ? Stream.of(
                            new ResourceDef("n" + type.text(), type, "hn"),
                            new ResourceDef("q" + type.text(), type, "q"))
                    : Stream.of(new ResourceDef("j" + type.text(), type, "")))
            .toList();
    private final List<ResourceDef> resources =
            new ResourceCatalog(custom).all().toList();
    private final Set<String> failures = new TreeSet<>();
    private RealCluster cluster;
    private RestTestClient rest;
    private String sleeper;
    private String held;
    private String reservation;

    @Test
    void whatIsAcceptedIsStoredRunLoadedAndShown() {
        try (RealCluster started = RealCluster.started("--nodes 2 --ncpus 8 --mem 8gb")) {
            cluster = started;
            prepare();
            submitJobs();
            answerAsAHook();
            reserve();
            callRoutes();
            cluster.attempt("qdel " + sleeper + " && pbs_rdel $(pbs_rstat -B | sed 's/.* //')");
            String whole = cluster.sh(
                    "qsub -l select=2:ncpus=2147483647,place=scatter:excl -S /bin/sh -o /dev/null -j oe job.sh");
            cluster.awaitStates("F", whole);
            // Check the runs now, because a setting below may cause them to be purged.
            assertThat(TestPostgres.query(cluster, "SELECT job_id FROM runs")).hasSizeGreaterThan(20);
            Stream.of(ObjectKind.values()).forEach(this::tryEachSetting);
            // The server comes last, because its settings may cause every job to be refused.
            Stream.of(ObjectKind.values()).sorted(Comparator.reverseOrder()).forEach(this::keepSomeSettings);
            showAll();
            assertThat(TestPostgres.query(cluster, "SELECT epoch FROM lease"))
                    .as("terms")
                    .containsExactly("1");
            cluster.kill("server");
            cluster.sh("partita up");
            showAll();
            assertThat(cluster.attempt("cd $PBS_HOME && grep -rhE --exclude-dir=console_logs -A8 '" + LOGGED_FAILURE
                                    + "' *_logs* | cut -c-220")
                            .output())
                    .as("seed %d", SEED)
                    .isEmpty();
            assertThat(failures).as("seed %d", SEED).isEmpty();
        }
    }

    private void prepare() {
        rest = RestTestClient.of(cluster);
        custom.forEach(def -> cluster.qmgr("create resource " + def.name() + " type="
                + def.type().text() + (def.flags().isEmpty() ? "" : ",flag=" + def.flags())));
        cluster.qmgr(
                "set sched default fairshare_entity=Account_Name,fair_share=true",
                "set server eligible_time_enable=true",
                "create queue x queue_type=execution,enabled=true,started=true",
                "create budget x project=PBS_GENERIC,amount=9000000000000,when_spent=demote",
                "create partition x",
                "create resource x",
                "create sched x",
                "create access x",
                "create hook x",
                "set node node1,node2 resources_available.ncpus=2147483647,resources_available.mem=8191pb",
                "set node node1,node2 resources_available.nsize=8191pb,resources_available.nlong=4611686018427387904",
                "set node node1,node2 resources_available.nfloat=9000000000000,resources_available.nduration=10000000:00:00");

        held = cluster.submitSleepJob("-h");
    }

    /** Tries extreme values in a hook's response. The hook prints whatever the test has written to a file. */
    private void answerAsAHook() {
        cluster.write("hook", "#!/bin/sh\ncat " + cluster.work.resolve("answer") + "\n");
        cluster.qmgr("create hook answers event=queuejob", "import hook answers hook");
        for (String field : List.of("attributes.project", "resources.jstring", "variables.V")) {
            String[] names = field.split("\\.", 2);
            for (String text : some(extremes.texts())) {
                cluster.write("answer", Json.text(Map.of("job", Map.of(names[0], Map.of(names[1], text)))));
                send("POST", "jobs", job("resources", Map.of()));
            }
        }
        cluster.qmgr("delete hook answers");
    }

    private void submitJobs() {
        String running = cluster.submitSleepJob("");
        cluster.awaitStates("R", running);
        BiConsumer<String, Map<String, String>> submit = (field, values) -> {
            send("POST", "jobs", job(field, values));
            send("POST", "jobs/dry-run", job(field, values));
            send("POST", "jobs/alter", Map.of("ids", List.of(held, running), field, values));
        };
        forEachSetting(JobAttributes.TABLE, (name, value) -> submit.accept("attributes", Map.of(name, value)));
        forEachResource(values -> submit.accept("resources", values));
        cluster.attempt("qdel " + running);
    }

    private void reserve() {
        BiConsumer<String, Map<String, String>> reserve = (field, values) ->
                send("POST", "reservations", Map.of("start", soon(), "duration", 600, field, values));
        reservation = send("POST", "reservations?wait=10", Map.of("start", soon(), "duration", 600))
                .json()
                .path("id")
                .asText();
        forEachSetting(ReservationAttributes.TABLE, (name, value) -> reserve.accept("attributes", Map.of(name, value)));
        forEachResource(values -> reserve.accept("resources", values));
    }

    /** Tries each setting, with a dry run so that the server and the scheduler use the value. */
    private void tryEachSetting(ObjectKind kind) {
        forEachSetting(kind.table(), (name, value) -> {
            if (edit(kind, AttributeEdit.set(name, value))) {
                send("POST", "jobs/dry-run", job("attributes", Map.of("queue", "x")));
                edit(kind, AttributeEdit.unset(name));
            }
        });
    }

    private void keepSomeSettings(ObjectKind kind) {
        List<AttributeEdit> edits = new ArrayList<>();
        forEachSetting(kind.table(), (name, value) -> edits.add(AttributeEdit.set(name, value)));
        for (AttributeEdit edit : extremes.sample(kind.table().all().size(), edits)) {
            if (edit(kind, edit)) {
                send("POST", "jobs", job("attributes", Map.of("queue", "x")));
            }
        }
    }

    private boolean edit(ObjectKind kind, AttributeEdit edit) {
        String name = switch (kind) {
            case SERVER -> sleeper.substring(sleeper.indexOf('.') + 1);
            case SCHED -> "default";
            case NODE -> "node2";
            default -> "x";
        };
        return send("PATCH", kind.plural().replace('_', '-') + "/" + name, Map.of("edits", List.of(edit)))
                        .status()
                < 300;
    }

    private void callRoutes() {
        String deleted = cluster.submitSleepJob("-h");
        cluster.sh("qdel " + deleted);
        sleeper = cluster.submitSleepJob("");
        cluster.awaitStates("R", sleeper);
        OpenApiDocument document = OpenApiDocument.of(cluster);
        for (OpenApiDocument.Operation operation : document.operations()) {
            if (SKIPPED_OPERATIONS.matcher(operation.name()).matches()) {
                continue;
            }
            String path = pathOf(operation);
            String job = switch (operation.name()) {
                case "deleteJobs", "moveJobs", "runJobs" -> held;
                case "waitForJobs" -> deleted;
                default -> sleeper;
            };
            Map<String, Object> usual = usualBody(document.requestSchemaOf(operation), job);
            Object body = document.requestSchemaOf(operation).isMissingNode() ? null : usual;
            for (JsonNode parameter : operation.json().path("parameters")) {
                String name = parameter.get("name").asText();
                for (Object value : valuesOf(parameter.get("schema"))) {
                    String text = URLEncoder.encode(flat(value), UTF_8).replace("+", "%20");
                    if (text.length() > MAX_PARAMETER_LENGTH) {
                        continue;
                    }
                    switch (parameter.get("in").asText()) {
                        case "path" -> send(operation.method(), operation.pathWith(text), body);
                        case "query" -> send(operation.method(), path + "?" + name + "=" + text, body);
                        default -> send(rest.withHeader(name, text), operation.method(), path, body);
                    }
                }
            }
            document.requestSchemaOf(operation).path("properties").forEachEntry((field, schema) -> {
                for (Object value : valuesOf(schema)) {
                    Map<String, Object> changed = new HashMap<>(usual);
                    changed.put(field, value);
                    if (field.startsWith("script")) {
                        changed.remove("command");
                    }
                    send(operation.method(), path, changed);
                }
            });
        }
    }

    private void showAll() {
        OpenApiDocument.of(cluster).operations().stream()
                .filter(each -> each.method().equals("GET")
                        && !SKIPPED_OPERATIONS.matcher(each.name()).matches())
                .forEach(each -> send("GET", pathOf(each), null));
        String waiting = String.join(
                " ", extremes.sample(10 * VALUES, cluster.sh("qselect").lines().toList()));
        Stream.concat(
                        Stream.of(LISTINGS.split("[;\n]")),
                        Stream.of("qwhy", "tracejob")
                                .map(command -> "for job in " + waiting + "; do " + command + " $job; done"))
                .forEach(line -> {
                    ProgramResult shown = cluster.attempt("{ " + line + "; } >/dev/null");
                    if (FAILURE.matcher(shown.output()).find() || shown.output().matches("(?s).*(Illegal|usage).*")) {
                        failures.add(Text.excerpt(line, 40) + ": " + Text.excerpt(shown.output(), 200));
                    }
                });
    }

    /** Generates extreme settings. An attribute that is set per resource is tried with a few of the resources. */
    private void forEachSetting(AttributeTable table, BiConsumer<String, String> action) {
        for (Attribute<?> attribute : table.all()) {
            if (attribute.setBy() == Role.SERVER) {
                continue;
            }
            if (!attribute.shape().isByResource()) {
                some(extremes.of(attribute.shape())).forEach(value -> action.accept(attribute.name(), value));
                continue;
            }
            for (ResourceDef def : extremes.sample(Math.min(VALUES, 5), resources)) {
                some(attribute.shape() == AttributeShape.RESOURCES
                                ? extremes.of(def.type())
                                : extremes.limits(def.type()))
                        .forEach(value -> action.accept(attribute.name() + "." + def.name(), value));
            }
        }
    }

    /**
     * Generates requests with an extreme value for each resource: alone, with the longest walltime, and multiplied in
     * both select and nodes.
     */
    private void forEachResource(Consumer<Map<String, String>> action) {
        for (ResourceDef def : resources) {
            for (String value : some(extremes.of(def.type()))) {
                action.accept(Map.of(def.name(), value));
                if (def.isHostLevel()) {
                    String field = def.name() + "='" + value + "'";
                    action.accept(Map.of("select", "2:" + field, "place", "scatter", "walltime", "10000000:00:00"));
                    action.accept(Map.of("nodes", "100000:ppn=2:" + field));
                }
            }
        }
    }

    private List<?> valuesOf(JsonNode schema) {
        return switch (schema.path("type").asText()) {
            case "integer", "number" -> some(extremes.numbers());
            case "array" -> some(extremes.texts()).stream().map(List::of).toList();
            case "object" ->
                some(extremes.texts()).stream().map(text -> Map.of(text, text)).toList();
            case "boolean" -> List.of();
            default -> some(extremes.texts());
        };
    }

    /** Returns a body that is valid enough for a request to pass the checks of its other fields. */
    private Map<String, Object> usualBody(JsonNode schema, String job) {
        Map<String, Object> body = new HashMap<>(job("resources", Map.of()));
        body.putAll(Map.of("ids", List.of(job), "queue", "workq", "signal", "CONT", "text", "hello"));
        body.putAll(Map.of("start", soon(), "duration", 600, "entity", "someone", "usage", 1));
        body.keySet().removeIf(field -> !schema.path("properties").has(field));

        if (body.containsKey("start")) {
            body.remove("attributes");
        }
        return body;
    }

    private Map<String, Object> job(String field, Map<String, String> values) {
        Map<String, String> attributes =
                new HashMap<>(Map.of("Shell_Path_List", "/bin/sh", "Output_Path", "/dev/null", "Join_Path", "oe"));
        Map<String, Object> job = new HashMap<>(Map.of(
                "command", List.of("/bin/true"),
                "attributes", attributes,
                "variables", Map.of("PBS_O_WORKDIR", cluster.work.toString())));
        if (field.equals("attributes")) {
            attributes.putAll(values);
        } else {
            job.put(field, values);
        }
        return job;
    }

    private String pathOf(OpenApiDocument.Operation operation) {
        String path = operation.path();
        if (path.contains("{id}")) {
            return operation.pathWith(path.contains("reservations") ? reservation : sleeper);
        }
        return operation.pathWith(path.contains("schedulers") ? "default" : path.contains("nodes") ? "node2" : "x");
    }

    private <T> List<T> some(List<T> all) {
        return extremes.sample(VALUES, all);
    }

    private static String flat(Object value) {
        return String.valueOf(value instanceof List<?> list ? list.get(0) : value);
    }

    private static long soon() {
        return Instant.now().getEpochSecond() + 7200;
    }

    private RestTestClient.Response send(String method, String path, Object body) {
        return send(rest, method, path, body);
    }

    private RestTestClient.Response send(RestTestClient as, String method, String path, Object body) {
        String json = body == null ? "" : Json.text(body).replace("'", "\\u0027");
        RestTestClient.Response response;
        try {
            response = as.send(method, path, json);
        } catch (CompletionException e) {
            throw new AssertionError("no answer to " + Text.excerpt(method + " " + path + " " + json, 300), e);
        }
        if ((response.status() >= 500 && response.status() != ErrorCode.HOOK_FAILED.httpStatus())
                || (response.status() >= 400 && response.text().contains("the database"))) {
            failures.add(Text.excerpt(method + " " + path, 90) + " "
                    + Text.excerpt(json.replaceAll("(\\\\u....|[a-z]){40,}", "..."), 260) + ": "
                    + Text.excerpt(response.text(), 160));
        }
        return response;
    }
}
