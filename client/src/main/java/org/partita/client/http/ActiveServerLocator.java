package org.partita.client.http;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.HealthStatus;
import org.partita.core.json.Json;
import org.partita.core.link.ServerEndpoint;

/**
 * Finds which of a cluster's servers is active by sending health checks to all of them. It must be used from one event
 * loop only.
 */
final class ActiveServerLocator {
    /** How long the result of a search is cached. */
    private static final Duration CACHE_TTL = Duration.ofSeconds(1);

    private static final Duration FAILOVER_TIMEOUT = Duration.ofSeconds(15);
    private static final long RETRY_MILLIS = 200;

    private final Context loop;
    private final List<ServerEndpoint> endpoints;
    private final Function<ServerEndpoint, Future<Buffer>> probe;
    private @Nullable Future<ServerEndpoint> search;
    private long foundAt;

    ActiveServerLocator(Context loop, List<ServerEndpoint> endpoints, Function<ServerEndpoint, Future<Buffer>> probe) {
        this.loop = loop;
        this.endpoints = endpoints;
        this.probe = probe;
    }

    boolean canFailOver() {
        return endpoints.size() > 1;
    }

    /**
     * Finds the active server. While a standby is ready to take over, it waits for the failover, up to a timeout. It
     * fails with {@link ServerUnreachableException}.
     */
    Future<ServerEndpoint> find() {
        if (!canFailOver()) {
            return Future.succeededFuture(endpoints.get(0));
        }
        if (search == null
                || search.failed()
                || (search.succeeded() && System.nanoTime() - foundAt > CACHE_TTL.toNanos())) {
            search = new Search().start().andThen(found -> foundAt = System.nanoTime());
        }
        return search;
    }

    /** Like {@link #find}, but it also checks the health of a server that has no standby. */
    Future<ServerEndpoint> findAlive() {
        return canFailOver() ? find() : probe.apply(endpoints.get(0)).map(endpoints.get(0));
    }

    void invalidate(ServerEndpoint endpoint) {
        if (search != null && endpoint.equals(search.result())) {
            search = null;
        }
    }

    /** Polls each server independently, so that a frozen server does not delay the others. */
    private final class Search {
        private final Promise<ServerEndpoint> found = Promise.promise();
        private final long startedAt = System.nanoTime();
        private final Map<ServerEndpoint, String> inactiveReasons = new LinkedHashMap<>();
        private final Set<ServerEndpoint> standbys = new HashSet<>();

        Future<ServerEndpoint> start() {
            endpoints.forEach(this::checkHealth);
            return found.future();
        }

        private void checkHealth(ServerEndpoint endpoint) {
            if (!found.future().isComplete()) {
                probe.apply(endpoint)
                        .map(body -> Json.readResponse(body.getBytes(), HealthStatus.class))
                        .onComplete(
                                health -> onHealth(endpoint, health),
                                failure -> recordInactive(endpoint, false, String.valueOf(failure.getMessage())));
            }
        }

        private void onHealth(ServerEndpoint endpoint, HealthStatus health) {
            if (health.writable()) {
                found.tryComplete(endpoint);
            } else {
                recordInactive(
                        endpoint, health.standby(), health.standby() ? "stands by" : "cannot reach its database");
            }
        }

        private void recordInactive(ServerEndpoint endpoint, boolean isStandby, String reason) {
            inactiveReasons.put(endpoint, reason);
            standbys.remove(endpoint);
            if (isStandby) {
                standbys.add(endpoint);
            }
            if (inactiveReasons.size() == endpoints.size()
                    && (standbys.isEmpty() || System.nanoTime() - startedAt > FAILOVER_TIMEOUT.toNanos())) {
                found.tryFail(new ServerUnreachableException(endpoints.stream()
                        .map(each -> each.text() + ": " + inactiveReasons.get(each))
                        .collect(Collectors.joining("; ", "No server is active (", ")"))));
            } else {
                loop.owner().setTimer(RETRY_MILLIS, id -> checkHealth(endpoint));
            }
        }
    }
}
