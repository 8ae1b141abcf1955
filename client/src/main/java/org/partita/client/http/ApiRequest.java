package org.partita.client.http;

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
 * @param timeout how long the server may take to start its response
 */
public record ApiRequest(
        String method,
        String path,
        List<Map.Entry<String, String>> query,
        Map<String, String> headers,
        @Nullable Object body,
        Duration timeout) {
    private static final Duration MAX_LONG_POLL = Duration.ofMinutes(4);
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    public static ApiRequest get(String path) {
        return of("GET", path, null);
    }

    public static ApiRequest post(String path, Object body) {
        return of("POST", path, body);
    }

    public static ApiRequest put(String path, Object body) {
        return of("PUT", path, body);
    }

    public static ApiRequest patch(String path, Object body) {
        return of("PATCH", path, body);
    }

    public static ApiRequest delete(String path) {
        return of("DELETE", path, null);
    }

    /** Builds a long poll that returns the job once it has finished, or after the given wait, which is capped. */
    public static ApiRequest waitForJob(String job, Duration maxWait) {
        long seconds = maxWait.compareTo(MAX_LONG_POLL) < 0
                ? Math.max(0, maxWait.plusMillis(999).toSeconds())
                : MAX_LONG_POLL.toSeconds();
        return get(memberPath(Api.JOBS, job))
                .withQuery("wait", Long.toString(seconds))
                .withTimeout(MAX_LONG_POLL.plusSeconds(30));
    }

    /** Returns the path of a collection's member, with its name URL-encoded. */
    public static String memberPath(String collection, String name) {
        return collection + "/" + encode(name);
    }

    public ApiRequest withQuery(String name, String value) {
        List<Map.Entry<String, String>> longer = new ArrayList<>(query);
        longer.add(Map.entry(name, value));
        return new ApiRequest(method, path, List.copyOf(longer), headers, body, timeout);
    }

    public ApiRequest withHeader(String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new ApiRequest(method, path, query, more, body, timeout);
    }

    public ApiRequest withTimeout(Duration duration) {
        return new ApiRequest(method, path, query, headers, body, duration);
    }

    /** Whether the request only reads, and expects an immediate response. */
    boolean isStatusQuery() {
        return method.equals("GET") && timeout.equals(DEFAULT_TIMEOUT);
    }

    public String uri() {
        StringJoiner text = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        query.forEach(parameter -> text.add(parameter.getKey() + "=" + encode(parameter.getValue())));
        return text.toString();
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static ApiRequest of(String method, String path, @Nullable Object body) {
        return new ApiRequest(method, path, List.of(), Map.of(), body, DEFAULT_TIMEOUT);
    }
}
