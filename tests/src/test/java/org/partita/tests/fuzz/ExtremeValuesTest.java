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
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Shape;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobAttributes;
import org.partita.core.json.Json;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Text;
import org.partita.server.process.Finished;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Document;
import org.partita.tests.fixture.Postgres;
import org.partita.tests.fixture.Rest;

/**
 * Gives every attribute, resource and route extreme values, on a real cluster. Each may be refused. What is accepted must be stored, run,
 * loaded again, listed and reported without a failure. The attributes come from their tables and the routes from the OpenAPI document, so
 * new ones join by themselves. {@code -Dseed} draws other values, and {@code -Dvalues=99} tries them all.
 */
class ExtremeValuesTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int VALUES = Integer.getInteger("values", 3);

    /** These would end the test's server, credential or objects, or never answer. */
    private static final Pattern SPARED = Pattern.compile("shutDown|followEvents|revokeHost");

    /** Beyond some length, the server hangs up on a request. */
    private static final int LONGEST_IN_HEAD = 5000;

    private static final String LOGGED = "ERROR|Exception|Cannot read the record|A query failed";
    private static final Pattern FAILURE = Pattern.compile("Exception|internal error|\\tat |cannot reach its database");
    private static final String LISTINGS = """
            qstat -xt;qstat -xa;qstat -xans1w;qstat -xG;qstat -xM;qstat -xp;qstat -T;qstat -xf;qstat -xf -F json;qstat -xf -F dsv
            qstat -q;qstat -Qf;qstat -Bf;qselect -x -l walltime.gt.1;pbsnodes -av;pbsnodes -a;pbsnodes -aSj;pbsnodes -aS
            pbs_rstat;pbs_rstat -f;pbsfs;qmgr -c 'print server';qmgr -c 'print node @default';qmgr -c 'list sched'
            partita check;partita changes;partita token list;partita balance;partita policy
            partita report usage;partita report usage --resource mem;partita report machine;partita report nodes
            partita report jobs;partita report jobs --by project;partita report fairshare""";

    private final Extremes extremes = new Extremes(new Random(SEED));
    private final List<ResourceDef> custom = Stream.of(ResourceType.values())
            .flatMap(type -> type.isNumeric()
                    ? Stream.of(
                            new ResourceDef("n" + type.text(), type, "hn"),
                            new ResourceDef("q" + type.text(), type, "q"))
                    : Stream.of(new ResourceDef("j" + type.text(), type, "")))
            .toList();
    private final List<ResourceDef> resources = new Catalog(custom).all().toList();
    private final Set<String> failures = new TreeSet<>();
    private Cluster cluster;
    private Rest rest;
    private String sleeper;
    private String held;
    private String reservation;

    @Test
    void whatIsAcceptedIsStoredRunLoadedAndShown() {
        try (Cluster started = Cluster.started("--nodes 2 --ncpus 8 --mem 8gb")) {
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
            // A setting below may have them purged.
            assertThat(Postgres.query(cluster, "SELECT job_id FROM runs")).hasSizeGreaterThan(20);
            Stream.of(Kind.values()).forEach(this::tryEachSetting);
            // The server is last, since its settings may turn every job away.
            Stream.of(Kind.values()).sorted(Comparator.reverseOrder()).forEach(this::keepSomeSettings);
            showAll();
            assertThat(Postgres.query(cluster, "SELECT epoch FROM lease"))
                    .as("terms")
                    .containsExactly("1");
            cluster.kill("server");
            cluster.sh("partita up");
            showAll();
            assertThat(cluster.attempt("cd $PBS_HOME && grep -rhE --exclude-dir=console_logs -A8 '" + LOGGED
                                    + "' *_logs* | cut -c-220")
                            .output())
                    .as("seed %d", SEED)
                    .isEmpty();
            assertThat(failures).as("seed %d", SEED).isEmpty();
        }
    }

    private void prepare() {
        rest = Rest.of(cluster);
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

        held = cluster.sleeper("-h");
    }

    /** The hook answers with whatever is in a file. */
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
        String running = cluster.sleeper("");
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

    /** A dry run has the server and the scheduler use it. */
    private void tryEachSetting(Kind kind) {
        forEachSetting(kind.table(), (name, value) -> {
            if (edit(kind, Edit.set(name, value))) {
                send("POST", "jobs/dry-run", job("attributes", Map.of("queue", "x")));
                edit(kind, Edit.unset(name));
            }
        });
    }

    private void keepSomeSettings(Kind kind) {
        List<Edit> edits = new ArrayList<>();
        forEachSetting(kind.table(), (name, value) -> edits.add(Edit.set(name, value)));
        for (Edit edit : extremes.some(kind.table().all().size(), edits)) {
            if (edit(kind, edit)) {
                send("POST", "jobs", job("attributes", Map.of("queue", "x")));
            }
        }
    }

    private boolean edit(Kind kind, Edit edit) {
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
        String deleted = cluster.sleeper("-h");
        cluster.sh("qdel " + deleted);
        sleeper = cluster.sleeper("");
        cluster.awaitStates("R", sleeper);
        Document document = Document.of(cluster);
        for (Document.Operation operation : document.operations()) {
            if (SPARED.matcher(operation.name()).matches()) {
                continue;
            }
            String path = pathOf(operation);
            String job = switch (operation.name()) {
                case "deleteJobs", "moveJobs", "runJobs" -> held;
                case "waitForJobs" -> deleted;
                default -> sleeper;
            };
            Map<String, Object> usual = usualBody(document.bodyOf(operation), job);
            Object body = document.bodyOf(operation).isMissingNode() ? null : usual;
            for (JsonNode parameter : operation.json().path("parameters")) {
                String name = parameter.get("name").asText();
                for (Object value : valuesOf(parameter.get("schema"))) {
                    String text = URLEncoder.encode(flat(value), UTF_8).replace("+", "%20");
                    if (text.length() > LONGEST_IN_HEAD) {
                        continue;
                    }
                    switch (parameter.get("in").asText()) {
                        case "path" -> send(operation.method(), operation.at(text), body);
                        case "query" -> send(operation.method(), path + "?" + name + "=" + text, body);
                        default -> send(rest.with(name, text), operation.method(), path, body);
                    }
                }
            }
            document.bodyOf(operation).path("properties").forEachEntry((field, schema) -> {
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
        Document.of(cluster).operations().stream()
                .filter(each -> each.method().equals("GET")
                        && !SPARED.matcher(each.name()).matches())
                .forEach(each -> send("GET", pathOf(each), null));
        String waiting = String.join(
                " ", extremes.some(10 * VALUES, cluster.sh("qselect").lines().toList()));
        Stream.concat(
                        Stream.of(LISTINGS.split("[;\n]")),
                        Stream.of("qwhy", "tracejob")
                                .map(command -> "for job in " + waiting + "; do " + command + " $job; done"))
                .forEach(line -> {
                    Finished shown = cluster.attempt("{ " + line + "; } >/dev/null");
                    if (FAILURE.matcher(shown.output()).find() || shown.output().matches("(?s).*(Illegal|usage).*")) {
                        failures.add(Text.excerpt(line, 40) + ": " + Text.excerpt(shown.output(), 200));
                    }
                });
    }

    /** For one that is set by resource, with a few of the resources. */
    private void forEachSetting(AttributeTable table, BiConsumer<String, String> action) {
        for (Attribute<?> attribute : table.all()) {
            if (attribute.setBy() == Role.SERVER) {
                continue;
            }
            if (!attribute.shape().isByResource()) {
                some(extremes.of(attribute.shape())).forEach(value -> action.accept(attribute.name(), value));
                continue;
            }
            for (ResourceDef def : extremes.some(Math.min(VALUES, 5), resources)) {
                some(attribute.shape() == Shape.RESOURCES ? extremes.of(def.type()) : extremes.limits(def.type()))
                        .forEach(value -> action.accept(attribute.name() + "." + def.name(), value));
            }
        }
    }

    /** Alone, beside the longest walltime, and multiplied in both kinds of chunk. */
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

    /** Enough for a request to get past the checks of its other fields. */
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

    private String pathOf(Document.Operation operation) {
        String path = operation.path();
        if (path.contains("{id}")) {
            return operation.at(path.contains("reservations") ? reservation : sleeper);
        }
        return operation.at(path.contains("schedulers") ? "default" : path.contains("nodes") ? "node2" : "x");
    }

    private <T> List<T> some(List<T> all) {
        return extremes.some(VALUES, all);
    }

    private static String flat(Object value) {
        return String.valueOf(value instanceof List<?> list ? list.get(0) : value);
    }

    private static long soon() {
        return Instant.now().getEpochSecond() + 7200;
    }

    private Rest.Answer send(String method, String path, Object body) {
        return send(rest, method, path, body);
    }

    private Rest.Answer send(Rest as, String method, String path, Object body) {
        String json = body == null ? "" : Json.text(body).replace("'", "\\u0027");
        Rest.Answer answer;
        try {
            answer = as.send(method, path, json);
        } catch (CompletionException e) {
            throw new AssertionError("no answer to " + Text.excerpt(method + " " + path + " " + json, 300), e);
        }
        if ((answer.status() >= 500 && answer.status() != ErrorCode.HOOK_FAILED.httpStatus())
                || (answer.status() >= 400 && answer.text().contains("the database"))) {
            failures.add(Text.excerpt(method + " " + path, 90) + " "
                    + Text.excerpt(json.replaceAll("(\\\\u....|[a-z]){40,}", "..."), 260) + ": "
                    + Text.excerpt(answer.text(), 160));
        }
        return answer;
    }
}
