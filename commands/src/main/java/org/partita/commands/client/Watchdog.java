package org.partita.commands.client;

import io.vertx.core.Context;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.partita.core.link.Way;

/** Tells a frozen server from a slow answer: while an answer is awaited, the server must keep showing that it lives. */
record Watchdog(Context loop, ActiveServer servers, Way way) {
    /** With the pause, this stays under two seconds. */
    static final Duration PROBE_PATIENCE = Duration.ofMillis(1500);

    static final String MOVED = "Another server has taken over";

    private static final long PAUSE_MILLIS = 300;

    /** A status query fails with the server's silence. Anything else is worth waiting for until another has taken over. */
    void watch(Request request, CompletableFuture<?> answer) {
        if (answer.isDone() || !(request.isStatusQuery() || servers.canMove())) {
            return;
        }
        long timer = loop.owner()
                .setTimer(
                        PAUSE_MILLIS,
                        id -> servers.confirm().onComplete(active -> {
                            if (active.succeeded() ? way.equals(active.result()) : !request.isStatusQuery()) {
                                watch(request, answer);
                            } else {
                                answer.completeExceptionally(
                                        Unreachable.afterSending(active.succeeded() ? MOVED : Body.TIMED_OUT));
                            }
                        }));
        var unused = answer.whenComplete((response, failure) -> loop.owner().cancelTimer(timer));
    }
}
