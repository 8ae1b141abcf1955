package org.partita.commands.client;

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
import org.partita.core.api.Health;
import org.partita.core.json.Json;
import org.partita.core.link.Way;

/** Knows which of a cluster's servers is the active one, by asking all for their health. It belongs to one event loop. */
final class ActiveServer {
    /** An answer is believed for this long. */
    private static final Duration FRESH = Duration.ofSeconds(1);

    private static final Duration LONGEST_TAKEOVER = Duration.ofSeconds(15);
    private static final long AGAIN_MILLIS = 200;

    private final Context loop;
    private final List<Way> ways;
    private final Function<Way, Future<Buffer>> probe;
    private @Nullable Future<Way> search;
    private long foundAt;

    ActiveServer(Context loop, List<Way> ways, Function<Way, Future<Buffer>> probe) {
        this.loop = loop;
        this.ways = ways;
        this.probe = probe;
    }

    boolean canMove() {
        return ways.size() > 1;
    }

    /** Waits for a takeover as long as a standby is ready for one. Fails with {@link Unreachable}. */
    Future<Way> find() {
        if (!canMove()) {
            return Future.succeededFuture(ways.get(0));
        }
        if (search == null
                || search.failed()
                || (search.succeeded() && System.nanoTime() - foundAt > FRESH.toNanos())) {
            search = new Search().start().andThen(found -> foundAt = System.nanoTime());
        }
        return search;
    }

    /** Like {@link #find}, but a lone server too has to show that it lives. */
    Future<Way> confirm() {
        return canMove() ? find() : probe.apply(ways.get(0)).map(ways.get(0));
    }

    void doubt(Way way) {
        if (search != null && way.equals(search.result())) {
            search = null;
        }
    }

    /** Asks each server again and again, so that one that is frozen delays no other. */
    private final class Search {
        private final Promise<Way> found = Promise.promise();
        private final long began = System.nanoTime();
        private final Map<Way, String> excuses = new LinkedHashMap<>();
        private final Set<Way> standbys = new HashSet<>();

        Future<Way> start() {
            ways.forEach(this::ask);
            return found.future();
        }

        private void ask(Way way) {
            if (!found.future().isComplete()) {
                probe.apply(way)
                        .map(body -> Json.answer(body.getBytes(), Health.class))
                        .onComplete(
                                health -> heard(way, health),
                                failure -> note(way, false, String.valueOf(failure.getMessage())));
            }
        }

        private void heard(Way way, Health health) {
            if (health.writable()) {
                found.tryComplete(way);
            } else {
                note(way, health.standby(), health.standby() ? "stands by" : "cannot reach its database");
            }
        }

        private void note(Way way, boolean standsBy, String excuse) {
            excuses.put(way, excuse);
            standbys.remove(way);
            if (standsBy) {
                standbys.add(way);
            }
            if (excuses.size() == ways.size()
                    && (standbys.isEmpty() || System.nanoTime() - began > LONGEST_TAKEOVER.toNanos())) {
                found.tryFail(new Unreachable(ways.stream()
                        .map(each -> each.text() + ": " + excuses.get(each))
                        .collect(Collectors.joining("; ", "No server is active (", ")"))));
            } else {
                loop.owner().setTimer(AGAIN_MILLIS, id -> ask(way));
            }
        }
    }
}
