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
import org.partita.commands.client.Client;
import org.partita.commands.client.Connections;
import org.partita.commands.client.Credential;
import org.partita.commands.client.Request;
import org.partita.commands.client.Response;
import org.partita.commands.client.Unreachable;
import org.partita.core.api.Api;
import org.partita.core.api.JobAction;
import org.partita.core.api.Problem;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.Loops;
import org.partita.core.link.Way;

/**
 * A connection to a cluster, as one user. Threads may share it. Its methods block, and throw {@link PartitaException} if
 * the server refuses, the server does not answer, or the thread is interrupted.
 */
public final class Partita implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration SUBMIT_PATIENCE = Duration.ofMinutes(1);
    /** Longer than any wait that a route takes. */
    private static final Duration RAW_PATIENCE = Duration.ofMinutes(6);

    private final Vertx vertx;
    private final Client server;
    private volatile boolean closed;

    private Partita(Way.Network way, String token) {
        vertx = Vertx.vertx(Loops.options().setUseDaemonThread(true));
        server = localCluster(way.url())
                .map(conf -> new Connections(vertx, conf))
                .orElseGet(() -> new Connections(vertx, way))
                .as(Credential.token(token));
    }

    /** The cluster of this program's environment, if this is its plain address. Its socket is used then, which no one else can take. */
    private static Optional<PbsConf> localCluster(URI url) {
        try {
            return Optional.of(PbsConf.find(System.getenv()))
                    .filter(conf ->
                            !Way.isSecure(conf.url()) && conf.url().resolve("/").equals(url.resolve("/")));
        } catch (Fatal none) {
            return Optional.empty();
        }
    }

    /** Takes a URL such as {@code http://head:15001}. The server is not asked anything yet. */
    public static Partita connect(String url, String token) {
        return new Partita(new Way.Network(address(url), null), token.strip());
    }

    /** For an https address that the cluster's own authority vouches for. Its certificate is {@code ca.pem} in a host's home. */
    public static Partita connect(String url, String token, Path ca) {
        if (!Files.isReadable(ca)) {
            throw new IllegalArgumentException("cannot read the certificate " + ca);
        }
        return new Partita(new Way.Network(address(url), ca), token.strip());
    }

    private static URI address(String url) {
        if (!url.strip().matches("(?i)https?://[^/?#@\\s]+/?")
                || URI.create(url.strip()).getHost() == null) {
            throw new IllegalArgumentException("expected a URL such as http://head:15001, not " + url);
        }
        return URI.create(url.strip());
    }

    /** Connects with {@code PARTITA_URL}, {@code PARTITA_TOKEN} and, if it is set, {@code PARTITA_CA}. */
    public static Partita fromEnvironment() {
        String url = variable(Api.URL_VARIABLE, "partita env");
        String token = variable(Api.TOKEN_VARIABLE, "partita token create");
        String ca = System.getenv().getOrDefault(Api.CA_VARIABLE, "");
        return ca.isEmpty() ? connect(url, token) : connect(url, token, Path.of(ca));
    }

    /** Returns the job's id. It tries for a minute while the server is away, and never stores the job twice. */
    public String submit(JobRequest job) {
        Request request = Request.post(Api.JOBS, job.submission())
                .withHeader(Api.IDEMPOTENCY_HEADER, UUID.randomUUID().toString());
        return persisting(SUBMIT_PATIENCE, () -> json(request)).required("id").asText();
    }

    /** One job, live or finished. */
    public JobStatus get(String id) {
        return new JobStatus(json(Request.get(Request.member(Api.JOBS, id))));
    }

    /** The live jobs that the user may see. */
    public List<JobStatus> list() {
        return list(Map.of());
    }

    /** The jobs that these parameters of {@code GET /api/v1/jobs} keep, such as {@code user} and {@code history}. */
    public List<JobStatus> list(Map<String, String> filters) {
        Request request = Request.get(Api.JOBS);
        for (Map.Entry<String, String> filter : filters.entrySet()) {
            request = request.with(filter.getKey(), filter.getValue());
        }
        List<JobStatus> jobs = new ArrayList<>();
        withoutErrors(json(request)).required("jobs").forEach(job -> jobs.add(new JobStatus(job)));
        return List.copyOf(jobs);
    }

    /** Waits until the job has finished, through any outage of the server. */
    public JobStatus waitFor(String id) {
        return waitFor(id, ChronoUnit.FOREVER.getDuration());
    }

    /** The same for about this long at most. The job that it returns may not have finished. */
    public JobStatus waitFor(String id, Duration timeout) {
        Instant start = Instant.now();
        Supplier<Duration> left = () -> timeout.minus(Duration.between(start, Instant.now()));
        JobStatus job;
        do {
            job = new JobStatus(persisting(left.get(), () -> json(Request.waitingFor(id, left.get()))));
        } while (!job.isFinished() && left.get().compareTo(Duration.ZERO) > 0);
        return job;
    }

    /** Deletes jobs as qdel does. If some are refused it still deletes the others, and throws the first refusal. */
    public void delete(String... ids) {
        withoutErrors(json(Request.post(Api.JOBS + "/delete", new JobAction(List.of(ids), false, false, false, null))));
    }

    /**
     * Sends any request of the REST API, and returns its answer.
     *
     * @param path with its query, URL-encoded, such as {@code /api/v1/nodes}
     * @param json the body, or null for none
     */
    public String request(String method, String path, @Nullable String json) {
        return translating(() -> {
            try (InputStream body = send(raw(method, path, json)).stream()) {
                return new String(body.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw PartitaException.interrupted();
            }
        });
    }

    /** The answer to a GET as it arrives, for events and long listings. The caller must close it. */
    public InputStream stream(String path) {
        return new Answer(translating(() -> send(raw("GET", path, null)).stream()));
    }

    /** Ends the connections, and with them any request that is under way. */
    @Override
    public void close() {
        closed = true;
        vertx.close().await();
    }

    private static Request raw(String method, String path, @Nullable String json) {
        if (!path.matches("/\\p{Graph}*")) {
            throw new IllegalArgumentException("expected a URL-encoded path such as /api/v1/nodes, not " + path);
        }
        return new Request(method, path, List.of(), Map.of(), json == null ? null : new RawValue(json), RAW_PATIENCE);
    }

    private JsonNode json(Request request) {
        return translating(() -> send(request).json());
    }

    private Response send(Request request) {
        if (closed) {
            throw new IllegalStateException("the connection has been closed");
        }
        CompletableFuture<Response> answer = server.start(request);
        try {
            return answer.get();
        } catch (ExecutionException e) {
            return Client.await(answer);
        } catch (InterruptedException e) {
            answer.cancel(false);
            throw PartitaException.interrupted();
        }
    }

    private static JsonNode withoutErrors(JsonNode answer) {
        if (!answer.path("errors").isEmpty()) {
            Problem first = Json.answer(answer.path("errors").get(0), Problem.class);
            throw PartitaException.of(first.refusal().about(String.valueOf(first.job())));
        }
        return answer;
    }

    private static <T> T translating(Supplier<T> exchange) {
        try {
            return exchange.get();
        } catch (Refusal refusal) {
            throw PartitaException.of(refusal);
        } catch (Unreachable failure) {
            throw PartitaException.of(failure);
        }
    }

    private static JsonNode persisting(Duration patience, Supplier<JsonNode> attempt) {
        Instant start = Instant.now();
        while (true) {
            try {
                return attempt.get();
            } catch (PartitaException e) {
                if (!e.isTemporary() || Duration.between(start, Instant.now()).compareTo(patience) >= 0) {
                    throw e;
                }
            }
            try {
                Thread.sleep(PAUSE.toMillis());
            } catch (InterruptedException e) {
                throw PartitaException.interrupted();
            }
        }
    }

    private static String variable(String name, String source) {
        String value = System.getenv().getOrDefault(name, "");
        if (value.isBlank()) {
            throw new IllegalStateException(name + " is not set; '" + source + "' prints it");
        }
        return value;
    }
}
