package org.partita.tests.release;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.TestPostgres;

/**
 * The names that users' programs may rely on, grouped by the route, schema, command or view that they belong to. Many
 * come from Java types, which are easily renamed by accident.
 */
record PublicNames(SortedMap<String, SortedSet<String>> names) {
    private static final Pattern DASHBOARD_NAMES = Pattern.compile("(?i)overview|timeline|sessions|sign-?in");
    private static final Pattern OPTION = Pattern.compile("(?m)(?:^ +|, )(--?[a-zA-Z][\\w-]*)");

    static PublicNames of(RealCluster cluster) {
        PublicNames all = new PublicNames(new TreeMap<>());
        OpenApiDocument document = OpenApiDocument.of(cluster);
        document.operations()
                .forEach(operation -> all.add(
                        operation.method() + operation.path(),
                        Stream.concat(Stream.of(operation.name()), namesIn(operation.json()))));
        document.json().at("/components/schemas").forEachEntry((name, schema) -> all.add(name, namesIn(schema)));
        all.names.keySet().removeIf(DASHBOARD_NAMES.asPredicate());
        all.add(
                "problems",
                Stream.of(ErrorCode.values())
                        .map(code -> ProblemDetails.of(code.refusal()).type() + "=" + code.number()));
        for (String command : cluster.sh("cd $PBS_HOME/installation/bin && ls q* pbs[!_]* pbs_r* tracejob")
                .split("\n", -1)) {
            all.add(
                    command,
                    OPTION.matcher(cluster.sh(command + " --help")).results().map(found -> found.group(1)));
        }
        TestPostgres.query(
                        cluster,
                        "SELECT table_name || ' ' || column_name FROM information_schema.columns JOIN information_schema.views USING (table_schema, table_name) WHERE table_schema = 'partita'")
                .forEach(all::addLine);
        return all;
    }

    static PublicNames parse(String text) {
        PublicNames all = new PublicNames(new TreeMap<>());
        text.lines().forEach(all::addLine);
        return all;
    }

    String text() {
        return names.entrySet().stream()
                .map(each -> each.getKey() + " " + String.join(" ", each.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    Set<String> pairs() {
        return names.entrySet().stream()
                .flatMap(each -> each.getValue().stream().map(name -> each.getKey() + " " + name))
                .collect(Collectors.toSet());
    }

    /** Returns the names of parameters, fields and constants, at any depth. */
    private static Stream<String> namesIn(JsonNode json) {
        return Stream.of(
                        json.path("parameters")
                                .valueStream()
                                .map(parameter -> parameter.get("name").asText()),
                        json.findValues("properties").stream()
                                .flatMap(fields -> fields.propertyStream().map(Map.Entry::getKey)),
                        json.findValues("enum").stream()
                                .flatMap(JsonNode::valueStream)
                                .map(JsonNode::asText),
                        json.findValuesAsText("const").stream())
                .flatMap(Function.identity());
    }

    private void addLine(String line) {
        List<String> words = List.of(line.split(" ", -1));
        add(words.get(0), words.stream().skip(1));
    }

    private void add(String subject, Stream<String> words) {
        words.forEach(word ->
                names.computeIfAbsent(subject, absent -> new TreeSet<>()).add(word));
    }
}
