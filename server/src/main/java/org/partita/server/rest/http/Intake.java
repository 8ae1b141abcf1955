package org.partita.server.rest.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.partita.core.api.Api;
import org.partita.core.error.Limit;
import org.partita.server.rest.throttle.Lane;
import org.partita.server.rest.throttle.Passage;
import org.partita.server.rest.throttle.Throttle;

/** Takes HTTP requests through the throttle. */
final class Intake {
    /** No user has this name. */
    static final String ANONYMOUS = "";

    private static final String PASSAGE = "passage";
    /** A body that never comes would keep its room for ever. */
    private static final long UPLOAD_MILLIS = 60_000;

    /** An address and headers of up to this size cost less than their connection. */
    private static final int FREE_HEAD_BYTES = 4 << 10;

    private Intake() {}

    static Throttle throttle(Vertx vertx) {
        return new Throttle(
                Runtime.getRuntime().maxMemory(),
                task -> vertx.timer(1, TimeUnit.NANOSECONDS).onSuccess(due -> task.run()));
    }

    static Passage open(Throttle throttle, RoutingContext context, String user) {
        Passage passage = throttle.passage(user, laneOf(context.request()));
        context.put(PASSAGE, passage).addEndHandler(ended -> passage.abandon());
        context.addHeadersEndHandler(sent -> passage.endTurn());
        return passage;
    }

    static Passage passageOf(RoutingContext context) {
        return context.get(PASSAGE);
    }

    /** Passes the request on when there is room for its body. */
    static void awaitRoom(Passage passage, RoutingContext context) {
        HttpServerRequest request = context.request();
        long bytes = mostBytes(request);
        Limit.REQUEST_BYTES.check(bytes);
        Future<Void> room = passage.makeRoom(bytes + headBytes(request));
        if (!room.isComplete()) {
            request.pause();
        }
        room.onSuccess(made -> {
            if (bytes > 0) {
                long timer = context.vertx().setTimer(UPLOAD_MILLIS, id -> {
                    if (!request.isEnded()) {
                        Connections.cut(request);
                    }
                });
                context.addEndHandler(ended -> context.vertx().cancelTimer(timer));
            }
            context.next();
        });
    }

    /** What counts as a part of its body, since the request keeps that too. */
    static long headBytes(HttpServerRequest request) {
        long bytes = request.uri().length();
        int headers = 0;
        for (Map.Entry<String, String> header : request.headers()) {
            Limit.REQUEST_HEADERS.check(++headers);
            bytes += header.getKey().length() + header.getValue().length();
        }
        return Math.max(0, bytes - FREE_HEAD_BYTES);
    }

    private static long mostBytes(HttpServerRequest request) {
        if (request.headers().contains(HttpHeaders.TRANSFER_ENCODING)) {
            return Limit.REQUEST_BYTES.most();
        }
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Long.parseLong(length);
    }

    private static Lane laneOf(HttpServerRequest request) {
        return Authenticator.onlyReads(request)
                ? Lane.READ
                : Api.JOBS.equals(request.path()) ? Lane.SUBMIT : Lane.CHANGE;
    }
}
