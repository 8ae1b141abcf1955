package org.partita.commands.client;

import io.netty.channel.ConnectTimeoutException;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.partita.core.error.Limit;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;

/** Kept-alive connections to one server, which every caller shares. */
public final class Connections {
    /** Each command that waits for a job holds one. */
    private static final int MOST_CONNECTIONS = 16_384;

    public static final int CONNECT_MILLIS = 1000;

    private final Context loop;
    private final HttpClient http;
    private final PbsConf conf;

    public Connections(Vertx vertx, PbsConf conf) {
        this.conf = conf;
        loop = vertx.getOrCreateContext();
        http = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(CONNECT_MILLIS),
                new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS));
    }

    public Client as(Credential credential) {
        return new Client() {
            @Override
            public String serverName() {
                return conf.server();
            }

            @Override
            public CompletableFuture<Response> start(Request request) {
                return send(request, credential);
            }
        };
    }

    private CompletableFuture<Response> send(Request request, Credential credential) {
        RequestOptions options = new RequestOptions()
                .setHost(conf.url().getHost())
                .setPort(conf.url().getPort())
                .setMethod(HttpMethod.valueOf(request.method()))
                .setURI(request.uri())
                .setIdleTimeout(request.patience().toMillis())
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
        credential.headers().forEach(options::putHeader);
        request.headers().forEach(options::putHeader);
        Buffer body = request.body() == null ? Buffer.buffer() : Buffer.buffer(Json.bytes(request.body()));
        Limit.REQUEST_BYTES.check(body.length());
        Duration patience = request.patience();
        CompletableFuture<Response> answer = new CompletableFuture<>();
        loop.runOnContext(none -> http.request(options)
                .onComplete(
                        connected -> exchange(connected, body, patience, answer),
                        failure -> answer.completeExceptionally(new Unreachable(reason(failure)))));
        return answer;
    }

    private void exchange(
            HttpClientRequest request, Buffer body, Duration patience, CompletableFuture<Response> answer) {
        var unused = answer.whenComplete((response, failure) -> {
            if (answer.isCancelled()) {
                loop.runOnContext(none -> request.reset());
            }
        });
        request.send(body)
                .onComplete(
                        response ->
                                answer.complete(new Response(response.statusCode(), Body.of(loop, response, patience))),
                        failure -> answer.completeExceptionally(Unreachable.afterSending(reason(failure))));
    }

    /** The system's words, without the address that Netty adds. */
    private static String reason(Throwable failure) {
        return failure instanceof TimeoutException || failure instanceof ConnectTimeoutException
                ? Body.TIMED_OUT
                : String.valueOf(failure.getMessage()).split(": ", 2)[0];
    }
}
