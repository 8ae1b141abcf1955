package org.partita.server.http;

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
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure of a request into a problem document. */
public final class HttpErrorHandler {
    private static final Logger LOG = LoggerFactory.getLogger(HttpErrorHandler.class);

    private HttpErrorHandler() {}

    static void install(Router router) {
        router.route().failureHandler(context -> handleFailure(context, context.statusCode()));
        for (int status : List.of(400, 404, 405)) {
            router.errorHandler(status, context -> handleFailure(context, status));
        }
    }

    private static void handleFailure(RoutingContext context, int status) {
        HttpServerResponse response = context.response();
        if (response.closed() || response.ended()) {
            return;
        }
        if (response.headWritten() && context.failure() instanceof IOException) {
            // The client has disconnected, which is not a server error.
            HttpConnections.abort(context.request());
            return;
        }
        ProblemDetails problemDetails = ProblemDetails.of(classify(context, status));
        if (response.headWritten()) {
            // The status has been sent, so only a broken connection can tell the client that its listing is incomplete.
            HttpConnections.abort(context.request());
            return;
        }
        send(response, problemDetails);
    }

    /** Responds to a request that is not HTTP or whose headers are too long, and closes the connection. */
    public static void handleInvalidRequest(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        Refusal refusal = cause instanceof TooLongFrameException
                ? ErrorCode.TOO_LARGE.about(String.valueOf(cause.getMessage()))
                : ErrorCode.INVALID_REQUEST.because("the request is not valid HTTP");
        send(request.response(), ProblemDetails.of(refusal))
                .onComplete(sent -> request.connection().close());
    }

    private static Future<Void> send(HttpServerResponse response, ProblemDetails problemDetails) {
        if (problemDetails.status() == 401) {
            response.putHeader("WWW-Authenticate", "Bearer");
        } else if (problemDetails.status() == 429) {
            response.putHeader(HttpHeaders.RETRY_AFTER, "1");
        }
        return response.setStatusCode(problemDetails.status())
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/problem+json")
                .end(Buffer.buffer(Json.bytes(problemDetails)));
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
            case 413 -> InputLimit.REQUEST_BYTES.refusal();
            default -> {
                LOG.error("Failed on {}", request, context.failure());
                yield ErrorCode.INTERNAL.because("see the server's log");
            }
        };
    }
}
