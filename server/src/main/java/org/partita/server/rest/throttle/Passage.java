package org.partita.server.rest.throttle;

import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.server.rest.throttle.Turnstile.Ticket;

/** One request's way through the throttle: room for its body, then a place, then a turn. Each step may refuse it. */
public final class Passage {
    /** A wait counts once more for each so many bytes of its body, which it keeps. */
    private static final int BYTES_A_WAIT = 1024;

    private final Throttle throttle;
    private final String user;
    private final Turnstile places;
    private final Turnstile turns;
    private @Nullable Ticket body;
    private @Nullable Ticket place;
    private @Nullable Ticket turn;
    private long bodyBytes;
    private boolean isWorking;
    private boolean isClosed;

    Passage(Throttle throttle, String user, Turnstile places, Turnstile turns) {
        this.throttle = throttle;
        this.user = user;
        this.places = places;
        this.turns = turns;
    }

    /** Completes when a body of up to this size may be read. */
    public Future<Void> makeRoom(long bytes) {
        if (bytes == 0) {
            return Future.succeededFuture();
        }
        body = (bytes > Throttle.SMALL_BODY_BYTES ? throttle.largeBodies : throttle.smallBodies).enter(user, bytes);
        return body.admitted();
    }

    /** Does the work in its turn, and gives everything back when that completes. The body has been read, and has this size. */
    public Future<Void> serve(long bytes, Supplier<Future<Void>> work) {
        if (isClosed) {
            return Future.succeededFuture();
        }
        bodyBytes = bytes;
        if (body != null) {
            body.keep(bytes);
        }
        place = places.enter(user, 1);
        return place.admitted()
                .compose(placed -> takeTurn())
                .compose(inTurn -> {
                    isWorking = true;
                    return work.get();
                })
                .andThen(done -> close());
    }

    /** Does one slice of a long answer in a turn: the request's first, if it still has that. */
    public <T> Future<T> inTurn(Supplier<Future<T>> slice) {
        return takeTurn().compose(inTurn -> slice.get()).andThen(done -> endTurn());
    }

    /** Says that the work is done, although the answer may have yet to be sent. */
    public void endTurn() {
        if (turn != null) {
            throttle.endTurn(turn);
            turn = null;
        }
    }

    /** Trades all that it holds for a place among the requests that wait for something to happen. */
    public void beginWait() {
        Ticket waiting = throttle.waits.enter(user, 1 + bodyBytes / BYTES_A_WAIT);
        release();
        place = waiting;
    }

    /** Says that the caller is answered or gone. Work that has begun keeps what it holds, or hanging up would beat the bounds. */
    public void abandon() {
        if (!isWorking) {
            if (turn != null) {
                turn.leave();
            }
            close();
        }
    }

    private Future<Void> takeTurn() {
        if (turn == null) {
            turn = turns.enter(user, 1);
        }
        return turn.admitted();
    }

    private void close() {
        isClosed = true;
        release();
    }

    private void release() {
        endTurn();
        if (place != null) {
            place.leave();
        }
        if (body != null) {
            body.leave();
        }
    }
}
