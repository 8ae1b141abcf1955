package org.partita.client.http;

import io.vertx.core.Context;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.partita.core.link.ServerEndpoint;

/**
 * Distinguishes a frozen server from a slow response. While a response is pending, the server must keep passing health
 * checks.
 */
record ServerWatchdog(Context loop, ActiveServerLocator locator, ServerEndpoint endpoint) {
    /** Together with the interval between probes, this stays under two seconds. */
    static final Duration PROBE_TIMEOUT = Duration.ofMillis(1500);

    static final String FAILED_OVER = "Another server has taken over";

    private static final long PROBE_INTERVAL_MILLIS = 300;

    /**
     * A status query times out as soon as a health check fails. Any other request keeps waiting until another server
     * has taken over.
     */
    void watch(ApiRequest request, CompletableFuture<?> answer) {
        if (answer.isDone() || !(request.isStatusQuery() || locator.canFailOver())) {
            return;
        }
        long timer = loop.owner()
                .setTimer(
                        PROBE_INTERVAL_MILLIS,
                        id -> locator.findAlive().onComplete(active -> {
                            if (active.succeeded() ? endpoint.equals(active.result()) : !request.isStatusQuery()) {
                                watch(request, answer);
                            } else {
                                answer.completeExceptionally(ServerUnreachableException.afterSending(
                                        active.succeeded() ? FAILED_OVER : StreamingBody.TIMED_OUT));
                            }
                        }));
        var unused = answer.whenComplete((response, failure) -> loop.owner().cancelTimer(timer));
    }
}
