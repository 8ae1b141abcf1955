package org.partita.commands.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;

/**
 * A request to the server.
 *
 * @param query its parameters, not yet encoded
 * @param body what to send as JSON
 * @param patience how long the server may take to start its answer
 */
public record Request(
        String method,
        String path,
        List<Map.Entry<String, String>> query,
        Map<String, String> headers,
        @Nullable Object body,
        Duration patience) {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(4);
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(60);

    public static Request get(String path) {
        return of("GET", path, null);
    }

    public static Request post(String path, Object body) {
        return of("POST", path, body);
    }

    public static Request put(String path, Object body) {
        return of("PUT", path, body);
    }

    public static Request patch(String path, Object body) {
        return of("PATCH", path, body);
    }

    public static Request delete(String path) {
        return of("DELETE", path, null);
    }

    /** Asks for a job when it has finished, or after some time, which the server bounds. */
    public static Request waitingFor(String job, Duration most) {
        long seconds = most.compareTo(LONGEST_WAIT) < 0
                ? Math.max(0, most.plusMillis(999).toSeconds())
                : LONGEST_WAIT.toSeconds();
        return get(member(Api.JOBS, job))
                .with("wait", Long.toString(seconds))
                .withPatience(LONGEST_WAIT.plusSeconds(30));
    }

    /** The path of a collection's member, whatever characters its name has. */
    public static String member(String collection, String name) {
        return collection + "/" + encode(name);
    }

    /** Adds a parameter to the query. */
    public Request with(String name, String value) {
        List<Map.Entry<String, String>> longer = new ArrayList<>(query);
        longer.add(Map.entry(name, value));
        return new Request(method, path, List.copyOf(longer), headers, body, patience);
    }

    public Request withHeader(String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new Request(method, path, query, more, body, patience);
    }

    public Request withPatience(Duration duration) {
        return new Request(method, path, query, headers, body, duration);
    }

    /** Whether it only reads, and expects its answer at once. */
    boolean isStatusQuery() {
        return method.equals("GET") && patience.equals(USUAL_PATIENCE);
    }

    public String uri() {
        StringJoiner text = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        query.forEach(parameter -> text.add(parameter.getKey() + "=" + encode(parameter.getValue())));
        return text.toString();
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static Request of(String method, String path, @Nullable Object body) {
        return new Request(method, path, List.of(), Map.of(), body, USUAL_PATIENCE);
    }
}
