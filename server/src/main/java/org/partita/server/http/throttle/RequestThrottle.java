package org.partita.server.http.throttle;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.partita.server.http.throttle.FairSemaphore.Limits;

/**
 * The concurrency and memory limits on requests. There is no rate limit: a user goes as fast as the server can, and
 * other users get their turns in between.
 */
public final class RequestThrottle {
    static final Limits QUEUE_LIMIT = new Limits(10_000, 100_000);
    /** One pbsdsh may have a request open for each of its tasks. */
    static final Limits LONG_POLL_LIMIT = new Limits(16_384, 100_000);
    /** A small body has already arrived by the time it could be paused, so only large bodies queue for memory. */
    static final int SMALL_BODY_BYTES = 128 << 10;

    private static final Limits LARGE_BODY_QUEUE_LIMIT = new Limits(32, 256);

    final FairSemaphore smallBodies;
    final FairSemaphore largeBodies;
    final FairSemaphore longPolls = new FairSemaphore("requests that wait", LONG_POLL_LIMIT, Limits.NONE);

    private final Map<RequestClass, FairSemaphore> openSlots = new EnumMap<>(RequestClass.class);
    private final Map<RequestClass, FairSemaphore> activeTurns = new EnumMap<>(RequestClass.class);
    private final Executor nextRound;
    private List<FairSemaphore.Permit> endedTurns = new ArrayList<>();

    /**
     * Sizes the limits on bodies from the heap. A body takes about ten times its size while it is parsed and stored.
     *
     * @param nextRound runs a task after the event loop has polled its sockets again
     */
    public RequestThrottle(long heapBytes, Executor nextRound) {
        this.nextRound = nextRound;
        smallBodies = new FairSemaphore(
                "bytes of requests under way", new Limits(heapBytes / 32, heapBytes / 8), Limits.NONE);
        largeBodies = new FairSemaphore(
                "large requests under way", new Limits(heapBytes / 32, heapBytes / 16), LARGE_BODY_QUEUE_LIMIT);
        for (RequestClass kind : RequestClass.values()) {
            String what = kind.plural + " under way";
            openSlots.put(kind, new FairSemaphore(what, Limits.perUser(kind.maxOpen), QUEUE_LIMIT));
            activeTurns.put(
                    kind, new FairSemaphore(what, Limits.perUser(kind.maxActive), Limits.perUser(kind.maxOpen)));
        }
    }

    public ThrottleTicket newTicket(String user, RequestClass kind) {
        return new ThrottleTicket(
                this, user, requireNonNull(openSlots.get(kind)), requireNonNull(activeTurns.get(kind)));
    }

    /**
     * Releases the turn in the event loop's next round. If it were released at once, requests that complete immediately
     * would never queue, and would monopolise the event loop.
     */
    void endTurn(FairSemaphore.Permit turn) {
        if (endedTurns.isEmpty()) {
            nextRound.execute(() -> {
                List<FairSemaphore.Permit> ended = endedTurns;
                endedTurns = new ArrayList<>();
                ended.forEach(FairSemaphore.Permit::release);
            });
        }
        endedTurns.add(turn);
    }

    boolean isIdle() {
        return Stream.of(openSlots.values(), activeTurns.values(), List.of(smallBodies, largeBodies, longPolls))
                .flatMap(Collection::stream)
                .allMatch(FairSemaphore::isIdle);
    }
}
