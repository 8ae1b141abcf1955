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
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.layout.ApiObject;
import org.partita.core.api.Api;
import org.partita.core.api.ProblemDetails;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.json.Json;

/** Streams a list of jobs from the server, and passes each to a sink as it arrives. */
public final class JobListReader {
    /** Receives the jobs. */
    public interface Sink {
        /** This is called before the jobs of each response. */
        default void begin(String server, Optional<String> comment) {}

        void add(ApiObject job);
    }

    private static final ObjectReader STREAMING_READER =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final ApiClient client;
    private final List<String> fields;
    private final Sink sink;

    /** Requests only the given attributes and the id. */
    public JobListReader(ApiClient client, List<Attribute<?>> requiredAttributes, Sink sink) {
        this.client = client;
        this.fields = requiredAttributes.equals(JobAttributes.TABLE.all())
                ? List.of()
                : Stream.concat(Stream.of("id"), requiredAttributes.stream().map(Attribute::name))
                        .distinct()
                        .toList();
        this.sink = sink;
    }

    /** Lists the jobs of one queue, or of all if its name is empty. */
    public void readQueue(String queue, JobQueryFilter filter) {
        ApiRequest request = filter.applyTo(
                request(filter.owners().hasHostPatterns() ? List.of(JobAttributes.OWNER.name()) : List.of()));
        read(queue.isEmpty() ? request : request.withQuery("queue", queue), filter.clientSideFilter());
    }

    /** Lists these jobs in this order, and returns a problem for each that cannot be shown. */
    public List<ProblemDetails> readByIds(List<String> ids, JobQueryFilter filter) {
        List<ProblemDetails> problems = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += Api.MAX_IDS_IN_QUERY) {
            String some = String.join(",", ids.subList(from, Math.min(ids.size(), from + Api.MAX_IDS_IN_QUERY)));
            problems.addAll(
                    read(filter.forExplicitIds().applyTo(request(List.of())).withQuery("id", some), job -> true));
        }
        return problems;
    }

    /** Lists a job and its descendants. */
    public void readTree(String top, boolean history) {
        read(
                request(ApiRequest.memberPath(Api.JOBS, top) + Api.TREE, List.of())
                        .withQuery("history", String.valueOf(history)),
                job -> true);
    }

    private ApiRequest request(List<String> alsoNeeded) {
        return request(Api.JOBS, alsoNeeded);
    }

    private ApiRequest request(String path, List<String> alsoNeeded) {
        ApiRequest all = ApiRequest.get(path);
        return fields.isEmpty()
                ? all
                : all.withQuery(
                        "fields",
                        Stream.concat(fields.stream(), alsoNeeded.stream()).collect(Collectors.joining(",")));
    }

    private List<ProblemDetails> read(ApiRequest request, Predicate<ApiObject> keeps) {
        Map<String, JsonNode> rest = new HashMap<>();
        try (InputStream body = client.stream(request);
                JsonParser in = STREAMING_READER.createParser(body)) {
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
                    rest.put(name, STREAMING_READER.readTree(in));
                }
            }
            return rest.containsKey("errors")
                    ? List.of(Json.readResponse(rest.get("errors"), ProblemDetails[].class))
                    : List.of();
        } catch (IOException e) {
            throw new ServerUnreachableException("The list of jobs is incomplete");
        }
    }

    private void readJobs(JsonParser in, Predicate<ApiObject> keeps) throws IOException {
        while (in.nextToken() == JsonToken.START_OBJECT) {
            ApiObject job = new ApiObject(STREAMING_READER.readTree(in));
            if (keeps.test(job)) {
                sink.add(job);
            }
        }
    }
}
