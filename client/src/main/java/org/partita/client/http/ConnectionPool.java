package org.partita.client.http;

import io.netty.channel.ConnectTimeoutException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.ServerEndpoint;

/** A pool of keep-alive connections to the active server, which all callers share. */
public final class ConnectionPool {
    /**
     * Each command that waits for a job occupies one connection. This limit is higher than the server's limit for one
     * user.
     */
    private static final int MAX_CONNECTIONS = 65_536;

    private static final int CONNECT_TIMEOUT_MILLIS = 1000;

    private final Context loop;
    private final HttpClient http;
    private final String serverName;
    private final ActiveServerLocator locator;
    private final PortOwnerCheck portOwnerCheck = new PortOwnerCheck();

    /** Connects to the servers that pbs.conf names. */
    public ConnectionPool(Vertx vertx, PbsConf conf) {
        this(vertx, conf.server(), ServerEndpoint.allOf(conf));
    }

    /**
     * Connects over the network, for a program that has no pbs.conf. The host name in the URL serves as the server's
     * name.
     */
    public ConnectionPool(Vertx vertx, ServerEndpoint.Tcp endpoint) {
        this(vertx, endpoint.url().getHost(), List.of(endpoint));
    }

    private ConnectionPool(Vertx vertx, String serverName, List<ServerEndpoint> endpoints) {
        this.serverName = serverName;
        loop = vertx.getOrCreateContext();
        http = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(CONNECT_TIMEOUT_MILLIS),
                new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
        locator = new ActiveServerLocator(loop, endpoints, this::probe);
    }

    /**
     * Probes the server in advance, because a JVM's first TLS handshake takes longer than a status command may wait.
     */
    public void warmUp(ServerEndpoint endpoint) {
        loop.runOnContext(none -> probe(endpoint));
    }

    public ApiClient clientFor(ClientCredential credential) {
        return new ApiClient() {
            @Override
            public String serverName() {
                return serverName;
            }

            @Override
            public boolean hasStandby() {
                return locator.canFailOver();
            }

            @Override
            public CompletableFuture<ApiResponse> sendAsync(ApiRequest request) {
                return send(request, credential);
            }
        };
    }

    private CompletableFuture<ApiResponse> send(ApiRequest request, ClientCredential credential) {
        Buffer body = request.body() == null ? Buffer.buffer() : Buffer.buffer(Json.bytes(request.body()));
        InputLimit.REQUEST_BYTES.check(body.length());
        CompletableFuture<ApiResponse> answer = new CompletableFuture<>();
        Instant deadline = Instant.now().plus(request.timeout());
        loop.runOnContext(none -> sendWithRateLimitRetry(request, credential, body, answer, deadline));
        return answer;
    }

    /**
     * Retries a rate-limited request after its Retry-After delay, until the deadline. That is safe, since the server
     * has not acted on it. The delays have jitter, so that many clients do not all return at once.
     */
    private void sendWithRateLimitRetry(
            ApiRequest request,
            ClientCredential credential,
            Buffer body,
            CompletableFuture<ApiResponse> answer,
            Instant deadline) {
        CompletableFuture<ApiResponse> attempt = new CompletableFuture<>();
        var unused = answer.whenComplete((response, failure) -> attempt.cancel(false));
        unused = attempt.whenComplete((response, failure) -> {
            if (failure != null) {
                answer.completeExceptionally(failure);
            } else if (response.retryAfter() == null
                    || Instant.now().plus(response.retryAfter()).isAfter(deadline)) {
                answer.complete(response);
            } else {
                response.discard();
                long millis = response.retryAfter().toMillis();
                loop.owner()
                        .setTimer(
                                millis + ThreadLocalRandom.current().nextLong(1, 2 + millis / 2),
                                id -> sendWithRateLimitRetry(request, credential, body, answer, deadline));
            }
        });
        if (!attempt.isDone()) {
            send(request, credential, body, attempt, locator.canFailOver());
        }
    }

    /**
     * If the server is lost during a request, the request is retried once on the next active server, unless it may have
     * changed something.
     */
    private void send(
            ApiRequest request,
            ClientCredential credential,
            Buffer body,
            CompletableFuture<ApiResponse> answer,
            boolean mayRetry) {
        locator.find().onFailure(answer::completeExceptionally).onSuccess(endpoint -> {
            RequestOptions options = options(endpoint, request);
            credential.headers().forEach(options::putHeader);
            request.headers().forEach(options::putHeader);
            CompletableFuture<ApiResponse> attempt = new CompletableFuture<>();
            var unused = answer.whenComplete((response, failure) -> attempt.cancel(false));
            unused = attempt.whenComplete((response, failure) -> {
                if (failure == null) {
                    answer.complete(response);
                } else if (mayRetry
                        && failure instanceof ServerUnreachableException lost
                        && (!lost.mayHaveTakenEffect() || request.method().equals("GET"))) {
                    locator.invalidate(endpoint);
                    send(request, credential, body, answer, false);
                } else {
                    answer.completeExceptionally(failure);
                }
            });
            ServerWatchdog watchdog = new ServerWatchdog(loop, locator, endpoint);
            http.request(options)
                    .onComplete(
                            connected -> exchange(connected, request, body, attempt, watchdog),
                            failure -> attempt.completeExceptionally(
                                    new ServerUnreachableException(failureMessage(failure))));
            watchdog.watch(request, attempt);
        });
    }

    private static RequestOptions options(ServerEndpoint endpoint, ApiRequest request) {
        return endpoint.requestOptions()
                .setMethod(HttpMethod.valueOf(request.method()))
                .setURI(request.uri())
                .setIdleTimeout(request.timeout().toMillis())
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
    }

    private Future<Buffer> probe(ServerEndpoint endpoint) {
        return http.request(options(endpoint, ApiRequest.get(Api.HEALTH).withTimeout(ServerWatchdog.PROBE_TIMEOUT)))
                .compose(connected -> connected.send().compose(HttpClientResponse::body))
                .recover(failure -> Future.failedFuture(new ServerUnreachableException(failureMessage(failure))));
    }

    private void exchange(
            HttpClientRequest connected,
            ApiRequest request,
            Buffer body,
            CompletableFuture<ApiResponse> answer,
            ServerWatchdog watchdog) {
        if (answer.isDone()) {
            connected.reset();
            return;
        }
        Optional<String> problem = portOwnerCheck.findProblem(connected.connection());
        if (problem.isPresent()) {
            connected.reset();
            answer.completeExceptionally(new ServerUnreachableException(problem.get()));
            return;
        }
        var unused = answer.whenComplete((response, failure) -> {
            if (failure != null) {
                loop.runOnContext(none -> connected.reset());
            }
        });
        connected
                .send(body)
                .onComplete(
                        response -> answer.complete(new ApiResponse(
                                response.statusCode(),
                                StreamingBody.of(loop, response, request, watchdog),
                                retryAfter(response))),
                        failure -> answer.completeExceptionally(
                                ServerUnreachableException.afterSending(failureMessage(failure))));
    }

    private static @Nullable Duration retryAfter(HttpClientResponse response) {
        String seconds = response.statusCode() == ErrorCode.TOO_MANY.httpStatus()
                ? response.getHeader(HttpHeaders.RETRY_AFTER)
                : null;
        return seconds != null && seconds.matches("\\d{1,6}") ? Duration.ofSeconds(Long.parseLong(seconds)) : null;
    }

    /** Returns the system's error message, without the address that Netty appends. */
    private static String failureMessage(Throwable failure) {
        return failure instanceof TimeoutException || failure instanceof ConnectTimeoutException
                ? StreamingBody.TIMED_OUT
                : String.valueOf(failure.getMessage()).split(": ", 2)[0];
    }
}
