package org.partita.commands.client;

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
import org.partita.core.error.Limit;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.Way;

/** Kept-alive connections to the active server, which every caller shares. */
public final class Connections {
    /** Each command that waits for a job holds one. It is more than the server lets one user hold. */
    private static final int MOST_CONNECTIONS = 65_536;

    private static final int CONNECT_MILLIS = 1000;

    private final Context loop;
    private final HttpClient http;
    private final String serverName;
    private final ActiveServer servers;
    private final ListenerCheck listeners = new ListenerCheck();

    /** For a home's programs. */
    public Connections(Vertx vertx, PbsConf conf) {
        this(vertx, conf.server(), Way.toAll(conf));
    }

    /** Over the network, for a program that has no pbs.conf. The server goes by its host's name. */
    public Connections(Vertx vertx, Way.Network way) {
        this(vertx, way.url().getHost(), List.of(way));
    }

    private Connections(Vertx vertx, String serverName, List<Way> ways) {
        this.serverName = serverName;
        loop = vertx.getOrCreateContext();
        http = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(CONNECT_MILLIS),
                new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS));
        servers = new ActiveServer(loop, ways, this::probe);
    }

    /** A JVM's first TLS handshake takes longer than a status command may wait. */
    public void warmUp(Way way) {
        loop.runOnContext(none -> probe(way));
    }

    public Client as(Credential credential) {
        return new Client() {
            @Override
            public String serverName() {
                return serverName;
            }

            @Override
            public boolean hasStandby() {
                return servers.canMove();
            }

            @Override
            public CompletableFuture<Response> start(Request request) {
                return send(request, credential);
            }
        };
    }

    private CompletableFuture<Response> send(Request request, Credential credential) {
        Buffer body = request.body() == null ? Buffer.buffer() : Buffer.buffer(Json.bytes(request.body()));
        Limit.REQUEST_BYTES.check(body.length());
        CompletableFuture<Response> answer = new CompletableFuture<>();
        Instant deadline = Instant.now().plus(request.patience());
        loop.runOnContext(none -> sendUntilTaken(request, credential, body, answer, deadline));
        return answer;
    }

    /** A server that says when to come back has done nothing yet. The pauses vary, so that a crowd does not return as one. */
    private void sendUntilTaken(
            Request request, Credential credential, Buffer body, CompletableFuture<Response> answer, Instant deadline) {
        CompletableFuture<Response> attempt = new CompletableFuture<>();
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
                                id -> sendUntilTaken(request, credential, body, answer, deadline));
            }
        });
        if (!attempt.isDone()) {
            send(request, credential, body, attempt, servers.canMove());
        }
    }

    /** A request that a server took with it is sent to the next, unless it may have changed something. */
    private void send(
            Request request,
            Credential credential,
            Buffer body,
            CompletableFuture<Response> answer,
            boolean mayRepeat) {
        servers.find().onFailure(answer::completeExceptionally).onSuccess(way -> {
            RequestOptions options = options(way, request);
            credential.headers().forEach(options::putHeader);
            request.headers().forEach(options::putHeader);
            CompletableFuture<Response> attempt = new CompletableFuture<>();
            var unused = answer.whenComplete((response, failure) -> attempt.cancel(false));
            unused = attempt.whenComplete((response, failure) -> {
                if (failure == null) {
                    answer.complete(response);
                } else if (mayRepeat
                        && failure instanceof Unreachable lost
                        && (!lost.mayHaveTakenEffect() || request.method().equals("GET"))) {
                    servers.doubt(way);
                    send(request, credential, body, answer, false);
                } else {
                    answer.completeExceptionally(failure);
                }
            });
            Watchdog watchdog = new Watchdog(loop, servers, way);
            http.request(options)
                    .onComplete(
                            connected -> exchange(connected, request, body, attempt, watchdog),
                            failure -> attempt.completeExceptionally(new Unreachable(reason(failure))));
            watchdog.watch(request, attempt);
        });
    }

    private static RequestOptions options(Way way, Request request) {
        return way.options()
                .setMethod(HttpMethod.valueOf(request.method()))
                .setURI(request.uri())
                .setIdleTimeout(request.patience().toMillis())
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
    }

    private Future<Buffer> probe(Way way) {
        return http.request(options(way, Request.get(Api.HEALTH).withPatience(Watchdog.PROBE_PATIENCE)))
                .compose(connected -> connected.send().compose(HttpClientResponse::body))
                .recover(failure -> Future.failedFuture(new Unreachable(reason(failure))));
    }

    private void exchange(
            HttpClientRequest connected,
            Request request,
            Buffer body,
            CompletableFuture<Response> answer,
            Watchdog watchdog) {
        if (answer.isDone()) {
            connected.reset();
            return;
        }
        Optional<String> objection = listeners.objection(connected.connection());
        if (objection.isPresent()) {
            connected.reset();
            answer.completeExceptionally(new Unreachable(objection.get()));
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
                        response -> answer.complete(new Response(
                                response.statusCode(),
                                Body.of(loop, response, request, watchdog),
                                retryAfter(response))),
                        failure -> answer.completeExceptionally(Unreachable.afterSending(reason(failure))));
    }

    private static @Nullable Duration retryAfter(HttpClientResponse response) {
        String seconds = response.statusCode() == ErrorCode.TOO_MANY.httpStatus()
                ? response.getHeader(HttpHeaders.RETRY_AFTER)
                : null;
        return seconds != null && seconds.matches("\\d{1,6}") ? Duration.ofSeconds(Long.parseLong(seconds)) : null;
    }

    /** The system's words, without the address that Netty adds. */
    private static String reason(Throwable failure) {
        return failure instanceof TimeoutException || failure instanceof ConnectTimeoutException
                ? Body.TIMED_OUT
                : String.valueOf(failure.getMessage()).split(": ", 2)[0];
    }
}
