package org.partita.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ApiResponse;
import org.partita.client.http.ClientCredential;
import org.partita.client.http.ConnectionPool;
import org.partita.client.http.ServerUnreachableException;
import org.partita.core.api.Api;
import org.partita.core.api.JobActionRequest;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.link.VertxFactory;

/**
 * A connection to a cluster, as one user. Threads may share it. Its methods block, and throw {@link PartitaException} if
 * the server refuses, the server does not answer, or the thread is interrupted.
 */
public final class Partita implements AutoCloseable {
    private static final Duration RETRY_DELAY = Duration.ofMillis(250);
    private static final Duration SUBMIT_RETRY_TIMEOUT = Duration.ofMinutes(1);
    /** This is longer than any long poll that a route allows. */
    private static final Duration RAW_REQUEST_TIMEOUT = Duration.ofMinutes(6);

    private final Vertx vertx;
    private final ApiClient server;
    private volatile boolean closed;

    private Partita(ServerEndpoint.Tcp endpoint, String token) {
        vertx = Vertx.vertx(VertxFactory.options().setUseDaemonThread(true));
        server = localCluster(endpoint.url())
                .map(conf -> new ConnectionPool(vertx, conf))
                .orElseGet(() -> new ConnectionPool(vertx, endpoint))
                .clientFor(ClientCredential.token(token));
    }

    /**
     * Returns the configuration of the cluster in this program's environment, if the URL is that cluster's plain HTTP
     * address. The library then uses the cluster's Unix socket, which no other user can take over.
     */
    private static Optional<PbsConf> localCluster(URI url) {
        try {
            return Optional.of(PbsConf.find(System.getenv()))
                    .filter(conf -> !ServerEndpoint.isSecure(conf.url())
                            && conf.url().resolve("/").equals(url.resolve("/")));
        } catch (FatalException none) {
            return Optional.empty();
        }
    }

    /** Connects to a URL such as {@code http://head:15001}. No request is sent yet. */
    public static Partita connect(String url, String token) {
        return new Partita(new ServerEndpoint.Tcp(parseUrl(url), null), token.strip());
    }

    /**
     * Connects to an https address whose certificate the cluster's own authority signed. The authority's certificate is
     * {@code ca.pem} in a host's home.
     */
    public static Partita connect(String url, String token, Path ca) {
        if (!Files.isReadable(ca)) {
            throw new IllegalArgumentException("cannot read the certificate " + ca);
        }
        return new Partita(new ServerEndpoint.Tcp(parseUrl(url), ca), token.strip());
    }

    private static URI parseUrl(String url) {
        if (!url.strip().matches("(?i)https?://[^/?#@\\s]+/?")
                || URI.create(url.strip()).getHost() == null) {
            throw new IllegalArgumentException("expected a URL such as http://head:15001, not " + url);
        }
        return URI.create(url.strip());
    }

    /** Connects with {@code PARTITA_URL}, {@code PARTITA_TOKEN} and, if it is set, {@code PARTITA_CA}. */
    public static Partita fromEnvironment() {
        String url = requireVariable(Api.URL_VARIABLE, "partita env");
        String token = requireVariable(Api.TOKEN_VARIABLE, "partita token create");
        String ca = System.getenv().getOrDefault(Api.CA_VARIABLE, "");
        return ca.isEmpty() ? connect(url, token) : connect(url, token, Path.of(ca));
    }

    /**
     * Submits a job and returns its id. It retries for a minute while the server is unavailable. The retries are
     * idempotent, so the job is never stored twice.
     */
    public String submit(JobRequest job) {
        ApiRequest request = ApiRequest.post(Api.JOBS, job.toSubmitRequest())
                .withHeader(Api.IDEMPOTENCY_HEADER, UUID.randomUUID().toString());
        return withRetries(SUBMIT_RETRY_TIMEOUT, () -> json(request))
                .required("id")
                .asText();
    }

    /** Returns one job, live or finished. */
    public JobStatus get(String id) {
        return new JobStatus(json(ApiRequest.get(ApiRequest.memberPath(Api.JOBS, id))));
    }

    /** Lists the live jobs that the user may see. */
    public List<JobStatus> list() {
        return list(Map.of());
    }

    /**
     * Lists the jobs that match these parameters of {@code GET /api/v1/jobs}, such as {@code user} and {@code history}.
     */
    public List<JobStatus> list(Map<String, String> filters) {
        ApiRequest request = ApiRequest.get(Api.JOBS);
        for (Map.Entry<String, String> filter : filters.entrySet()) {
            request = request.withQuery(filter.getKey(), filter.getValue());
        }
        List<JobStatus> jobs = new ArrayList<>();
        requireNoErrors(json(request)).required("jobs").forEach(job -> jobs.add(new JobStatus(job)));
        return List.copyOf(jobs);
    }

    /** Waits until the job has finished, through any outage of the server. */
    public JobStatus waitFor(String id) {
        return waitFor(id, ChronoUnit.FOREVER.getDuration());
    }

    /**
     * Waits until the job has finished, or roughly until the timeout. The job that it returns may not have finished.
     */
    public JobStatus waitFor(String id, Duration timeout) {
        Instant start = Instant.now();
        Supplier<Duration> left = () -> timeout.minus(Duration.between(start, Instant.now()));
        JobStatus job;
        do {
            job = new JobStatus(withRetries(left.get(), () -> json(ApiRequest.waitForJob(id, left.get()))));
        } while (!job.isFinished() && left.get().compareTo(Duration.ZERO) > 0);
        return job;
    }

    /** Deletes jobs as qdel does. If some are refused it still deletes the others, and throws the first refusal. */
    public void delete(String... ids) {
        requireNoErrors(json(
                ApiRequest.post(Api.JOBS + "/delete", new JobActionRequest(List.of(ids), false, false, false, null))));
    }

    /**
     * Sends any request of the REST API, and returns its answer.
     *
     * @param path with its query, URL-encoded, such as {@code /api/v1/nodes}
     * @param json the body, or null for none
     */
    public String request(String method, String path, @Nullable String json) {
        return translateExceptions(() -> {
            try (InputStream body = send(rawRequest(method, path, json)).stream()) {
                return new String(body.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw PartitaException.interrupted();
            }
        });
    }

    /** Streams the response to a GET as it arrives, for events and long listings. The caller must close it. */
    public InputStream stream(String path) {
        return new ResponseInputStream(translateExceptions(() -> send(rawRequest("GET", path, null)).stream()));
    }

    /** Closes the connections, which ends any request in progress. */
    @Override
    public void close() {
        closed = true;
        vertx.close().await();
    }

    private static ApiRequest rawRequest(String method, String path, @Nullable String json) {
        if (!path.matches("/\\p{Graph}*")) {
            throw new IllegalArgumentException("expected a URL-encoded path such as /api/v1/nodes, not " + path);
        }
        return new ApiRequest(
                method, path, List.of(), Map.of(), json == null ? null : new RawValue(json), RAW_REQUEST_TIMEOUT);
    }

    private JsonNode json(ApiRequest request) {
        return translateExceptions(() -> send(request).json());
    }

    private ApiResponse send(ApiRequest request) {
        if (closed) {
            throw new IllegalStateException("the connection has been closed");
        }
        CompletableFuture<ApiResponse> answer = server.sendAsync(request);
        try {
            return answer.get();
        } catch (ExecutionException e) {
            return ApiClient.await(answer);
        } catch (InterruptedException e) {
            answer.cancel(false);
            throw PartitaException.interrupted();
        }
    }

    private static JsonNode requireNoErrors(JsonNode answer) {
        if (!answer.path("errors").isEmpty()) {
            ProblemDetails first = Json.readResponse(answer.path("errors").get(0), ProblemDetails.class);
            throw PartitaException.of(first.toRefusal().about(String.valueOf(first.job())));
        }
        return answer;
    }

    private static <T> T translateExceptions(Supplier<T> exchange) {
        try {
            return exchange.get();
        } catch (Refusal refusal) {
            throw PartitaException.of(refusal);
        } catch (ServerUnreachableException failure) {
            throw PartitaException.of(failure);
        }
    }

    private static JsonNode withRetries(Duration timeout, Supplier<JsonNode> attempt) {
        Instant start = Instant.now();
        while (true) {
            try {
                return attempt.get();
            } catch (PartitaException e) {
                if (!e.isTemporary() || Duration.between(start, Instant.now()).compareTo(timeout) >= 0) {
                    throw e;
                }
            }
            try {
                Thread.sleep(RETRY_DELAY.toMillis());
            } catch (InterruptedException e) {
                throw PartitaException.interrupted();
            }
        }
    }

    private static String requireVariable(String name, String source) {
        String value = System.getenv().getOrDefault(name, "");
        if (value.isBlank()) {
            throw new IllegalStateException(name + " is not set; '" + source + "' prints it");
        }
        return value;
    }
}
