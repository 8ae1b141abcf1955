package org.partita.commands.query;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.client.Unreachable;
import org.partita.commands.layout.Status;
import org.partita.core.api.Api;
import org.partita.core.api.Problem;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.json.Json;

/** Lists jobs, and hands each on as it arrives. */
public final class JobReader {
    /** Takes the jobs. */
    public interface Sink {
        /** Comes before the jobs of each answer. */
        default void begin(String server, Optional<String> comment) {}

        void add(Status job);
    }

    private static final ObjectReader PARTS =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final Client client;
    private final List<String> fields;
    private final Sink sink;

    /** Asks for only these attributes and the id. */
    public JobReader(Client client, List<Attribute<?>> needs, Sink sink) {
        this.client = client;
        this.fields = needs.equals(JobAttributes.TABLE.all())
                ? List.of()
                : Stream.concat(Stream.of("id"), needs.stream().map(Attribute::name))
                        .distinct()
                        .toList();
        this.sink = sink;
    }

    /** Lists the jobs of one queue, or of all if its name is empty. */
    public void inQueue(String queue, JobFilter filter) {
        Request request =
                filter.narrow(request(filter.owners().nameHosts() ? List.of(JobAttributes.OWNER.name()) : List.of()));
        read(queue.isEmpty() ? request : request.with("queue", queue), filter.remainder());
    }

    /** Lists these jobs in this order, and returns a problem for each that cannot be shown. */
    public List<Problem> withIds(List<String> ids, JobFilter filter) {
        List<Problem> problems = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += Api.MOST_IDS_IN_QUERY) {
            String some = String.join(",", ids.subList(from, Math.min(ids.size(), from + Api.MOST_IDS_IN_QUERY)));
            problems.addAll(read(filter.forNamed().narrow(request(List.of())).with("id", some), job -> true));
        }
        return problems;
    }

    /** Lists a job and its descendants. */
    public void tree(String top, boolean history) {
        read(
                request(Request.member(Api.JOBS, top) + Api.TREE, List.of()).with("history", String.valueOf(history)),
                job -> true);
    }

    private Request request(List<String> alsoNeeded) {
        return request(Api.JOBS, alsoNeeded);
    }

    private Request request(String path, List<String> alsoNeeded) {
        Request all = Request.get(path);
        return fields.isEmpty()
                ? all
                : all.with(
                        "fields",
                        Stream.concat(fields.stream(), alsoNeeded.stream()).collect(Collectors.joining(",")));
    }

    private List<Problem> read(Request request, Predicate<Status> keeps) {
        Map<String, JsonNode> rest = new HashMap<>();
        try (InputStream body = client.stream(request);
                JsonParser in = PARTS.createParser(body)) {
            in.nextToken();
            while (in.nextToken() == JsonToken.FIELD_NAME) {
                String name = in.currentName();
                in.nextToken();
                if (name.equals("jobs")) {
                    Function<String, Optional<String>> text =
                            key -> Optional.ofNullable(rest.get(key)).map(JsonNode::asText);
                    sink.begin(text.apply("server").orElse(client.serverName()), text.apply("server_comment"));
                    readJobs(in, keeps);
                } else {
                    rest.put(name, PARTS.readTree(in));
                }
            }
            return rest.containsKey("errors") ? List.of(Json.answer(rest.get("errors"), Problem[].class)) : List.of();
        } catch (IOException e) {
            throw new Unreachable("The list of jobs is incomplete");
        }
    }

    private void readJobs(JsonParser in, Predicate<Status> keeps) throws IOException {
        while (in.nextToken() == JsonToken.START_OBJECT) {
            Status job = new Status(PARTS.readTree(in));
            if (keeps.test(job)) {
                sink.add(job);
            }
        }
    }
}
