package org.partita.server.rest.throttle;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.partita.server.rest.throttle.Turnstile.Bound;

/** The bounds on requests. None is a rate: a user goes as fast as the server can, and the others get their turns between. */
public final class Throttle {
    static final Bound LINE = new Bound(10_000, 100_000);
    /** One pbsdsh may have a request open for each of its tasks. */
    static final Bound WAITS = new Bound(16_384, 100_000);
    /** A small body has arrived by the time it could be told to wait, so only a large one waits. */
    static final int SMALL_BODY_BYTES = 128 << 10;

    private static final Bound LINE_OF_LARGE_BODIES = new Bound(32, 256);

    final Turnstile smallBodies;
    final Turnstile largeBodies;
    final Turnstile waits = new Turnstile("requests that wait", WAITS, Bound.NONE);

    private final Map<Lane, Turnstile> places = new EnumMap<>(Lane.class);
    private final Map<Lane, Turnstile> turns = new EnumMap<>(Lane.class);
    private final Executor nextRound;
    private List<Turnstile.Ticket> spent = new ArrayList<>();

    /**
     * Sizes the room for bodies by the heap. A body is there about ten times over while it is parsed and stored.
     *
     * @param nextRound runs a task after the event loop has looked at its sockets again
     */
    public Throttle(long heapBytes, Executor nextRound) {
        this.nextRound = nextRound;
        smallBodies =
                new Turnstile("bytes of requests under way", new Bound(heapBytes / 32, heapBytes / 8), Bound.NONE);
        largeBodies = new Turnstile(
                "large requests under way", new Bound(heapBytes / 32, heapBytes / 16), LINE_OF_LARGE_BODIES);
        for (Lane lane : Lane.values()) {
            String what = lane.plural + " under way";
            places.put(lane, new Turnstile(what, Bound.each(lane.places), LINE));
            turns.put(lane, new Turnstile(what, Bound.each(lane.turns), Bound.each(lane.places)));
        }
    }

    public Passage passage(String user, Lane lane) {
        return new Passage(this, user, requireNonNull(places.get(lane)), requireNonNull(turns.get(lane)));
    }

    /** If a turn came free at once, requests that are answered at once would never wait, and would keep the event loop. */
    void endTurn(Turnstile.Ticket turn) {
        if (spent.isEmpty()) {
            nextRound.execute(() -> {
                List<Turnstile.Ticket> ended = spent;
                spent = new ArrayList<>();
                ended.forEach(Turnstile.Ticket::leave);
            });
        }
        spent.add(turn);
    }

    boolean isIdle() {
        return Stream.of(places.values(), turns.values(), List.of(smallBodies, largeBodies, waits))
                .flatMap(Collection::stream)
                .allMatch(Turnstile::isIdle);
    }
}
