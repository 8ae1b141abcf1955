package org.partita.commands.client;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Tells a frozen server from a slow answer: while an answer is awaited, the server must keep showing that it lives. */
record Watchdog(Context loop, Supplier<Future<?>> probe) {
    /** With the pause, this stays under two seconds. */
    static final Duration PROBE_PATIENCE = Duration.ofMillis(1500);

    private static final long PAUSE_MILLIS = 300;

    /** Fails the answer to a status query when a probe fails. A change is worth waiting for. */
    void watch(Request request, CompletableFuture<?> answer) {
        if (!request.isStatusQuery() || answer.isDone()) {
            return;
        }
        long timer = loop.owner()
                .setTimer(
                        PAUSE_MILLIS,
                        id -> probe.get()
                                .onComplete(
                                        alive -> watch(request, answer),
                                        failure -> answer.completeExceptionally(
                                                Unreachable.afterSending(Body.TIMED_OUT))));
        var unused = answer.whenComplete((response, failure) -> loop.owner().cancelTimer(timer));
    }
}
