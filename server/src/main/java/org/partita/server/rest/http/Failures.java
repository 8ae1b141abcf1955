package org.partita.server.rest.http;

import io.netty.handler.codec.TooLongFrameException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.util.List;
import org.partita.core.api.Problem;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where anything that goes wrong in a request becomes a problem document. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    static void install(Router router) {
        router.route().failureHandler(context -> answer(context, context.statusCode()));
        for (int status : List.of(400, 404, 405)) {
            router.errorHandler(status, context -> answer(context, status));
        }
    }

    private static void answer(RoutingContext context, int status) {
        HttpServerResponse response = context.response();
        if (response.closed() || response.ended()) {
            return;
        }
        if (response.headWritten() && context.failure() instanceof IOException) {
            // The client has hung up, which is no fault of the server's.
            Connections.cut(context.request());
            return;
        }
        Problem problem = Problem.of(classify(context, status));
        if (response.headWritten()) {
            // The status is sent, so only a broken connection can tell the client that its listing is not whole.
            Connections.cut(context.request());
            return;
        }
        send(response, problem);
    }

    /** Answers what is not HTTP, or has too long a head, and hangs up. */
    public static void unreadable(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        Refusal refusal = cause instanceof TooLongFrameException
                ? ErrorCode.TOO_LARGE.about(String.valueOf(cause.getMessage()))
                : ErrorCode.INVALID_REQUEST.because("the request is not valid HTTP");
        send(request.response(), Problem.of(refusal))
                .onComplete(sent -> request.connection().close());
    }

    private static Future<Void> send(HttpServerResponse response, Problem problem) {
        if (problem.status() == 401) {
            response.putHeader("WWW-Authenticate", "Bearer");
        } else if (problem.status() == 429) {
            response.putHeader(HttpHeaders.RETRY_AFTER, "1");
        }
        return response.setStatusCode(problem.status())
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/problem+json")
                .end(Buffer.buffer(Json.bytes(problem)));
    }

    private static Refusal classify(RoutingContext context, int status) {
        if (context.failure() instanceof Refusal refusal) {
            return refusal;
        }
        String request = context.request().method() + " " + context.request().path();
        int reported = context.failure() instanceof HttpException http ? http.getStatusCode() : status;
        return switch (reported) {
            case 400 -> ErrorCode.INVALID_REQUEST.because("the request is malformed");
            case 404 -> ErrorCode.UNKNOWN_ROUTE.about(request);
            case 405 -> ErrorCode.WRONG_METHOD.about(request);
            case 413 -> Limit.REQUEST_BYTES.refusal();
            default -> {
                LOG.error("Failed on {}", request, context.failure());
                yield ErrorCode.INTERNAL.because("see the server's log");
            }
        };
    }
}
