package org.partita.server.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.partita.core.api.Api;
import org.partita.core.error.InputLimit;
import org.partita.server.http.throttle.RequestClass;
import org.partita.server.http.throttle.RequestThrottle;
import org.partita.server.http.throttle.ThrottleTicket;

/** Applies the {@link RequestThrottle} to Vert.x's HTTP requests. */
final class HttpThrottling {
    /** The user name for unauthenticated requests. No real user has it. */
    static final String ANONYMOUS = "";

    private static final String TICKET_KEY = "ticket";
    /** Without a timeout, a body that never arrives would keep its reserved memory forever. */
    private static final long UPLOAD_TIMEOUT_MILLIS = 60_000;

    /** A URI and headers up to this size are not counted, because they cost less than the connection itself. */
    private static final int FREE_HEAD_BYTES = 4 << 10;

    private HttpThrottling() {}

    static RequestThrottle newThrottle(Vertx vertx) {
        return new RequestThrottle(
                Runtime.getRuntime().maxMemory(),
                task -> vertx.timer(1, TimeUnit.NANOSECONDS).onSuccess(due -> task.run()));
    }

    static ThrottleTicket openTicket(RequestThrottle throttle, RoutingContext context, String user) {
        ThrottleTicket ticket = throttle.newTicket(user, classify(context.request()));
        context.put(TICKET_KEY, ticket).addEndHandler(ended -> ticket.abandon());
        context.addHeadersEndHandler(sent -> ticket.endTurn());
        return ticket;
    }

    static ThrottleTicket ticketOf(RoutingContext context) {
        return context.get(TICKET_KEY);
    }

    /** Passes the request to the next handler once memory is reserved for its body. */
    static void awaitBodyMemory(ThrottleTicket ticket, RoutingContext context) {
        HttpServerRequest request = context.request();
        long bytes = maxBodyBytes(request);
        InputLimit.REQUEST_BYTES.check(bytes);
        Future<Void> reserved = ticket.reserveBodyMemory(bytes + chargedHeadBytes(request));
        if (!reserved.isComplete()) {
            request.pause();
        }
        reserved.onSuccess(made -> {
            if (bytes > 0) {
                long timer = context.vertx().setTimer(UPLOAD_TIMEOUT_MILLIS, id -> {
                    if (!request.isEnded()) {
                        HttpConnections.abort(request);
                    }
                });
                context.addEndHandler(ended -> context.vertx().cancelTimer(timer));
            }
            context.next();
        });
    }

    /**
     * Returns the bytes of the URI and headers that are counted with the body, because the request keeps them in memory
     * too.
     */
    static long chargedHeadBytes(HttpServerRequest request) {
        long bytes = request.uri().length();
        int headers = 0;
        for (Map.Entry<String, String> header : request.headers()) {
            InputLimit.REQUEST_HEADERS.check(++headers);
            bytes += header.getKey().length() + header.getValue().length();
        }
        return Math.max(0, bytes - FREE_HEAD_BYTES);
    }

    private static long maxBodyBytes(HttpServerRequest request) {
        if (request.headers().contains(HttpHeaders.TRANSFER_ENCODING)) {
            return InputLimit.REQUEST_BYTES.max();
        }
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Long.parseLong(length);
    }

    private static RequestClass classify(HttpServerRequest request) {
        return CallerAuthenticator.isReadOnly(request)
                ? RequestClass.READ
                : Api.JOBS.equals(request.path()) ? RequestClass.SUBMIT : RequestClass.CHANGE;
    }
}
