package org.partita.server.http.throttle;

import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.server.http.throttle.FairSemaphore.Permit;

/**
 * The permits that one request holds in the throttle. A request acquires three in order: memory for its body, a slot
 * among its user's open requests, and a turn to be processed. At each step it may have to queue, and is refused if the
 * queue is full.
 */
public final class ThrottleTicket {
    /** A long poll keeps its body in memory, so it takes one more permit for each this many bytes. */
    private static final int BYTES_PER_LONG_POLL_PERMIT = 1024;

    private final RequestThrottle throttle;
    private final String user;
    private final FairSemaphore openSlots;
    private final FairSemaphore activeTurns;
    private @Nullable Permit bodyPermit;
    private @Nullable Permit slotPermit;
    private @Nullable Permit turnPermit;
    private long bodyBytes;
    private boolean isWorking;
    private boolean isClosed;

    ThrottleTicket(RequestThrottle throttle, String user, FairSemaphore openSlots, FairSemaphore activeTurns) {
        this.throttle = throttle;
        this.user = user;
        this.openSlots = openSlots;
        this.activeTurns = activeTurns;
    }

    /** Completes when a body of up to this size may be read. */
    public Future<Void> reserveBodyMemory(long bytes) {
        if (bytes == 0) {
            return Future.succeededFuture();
        }
        bodyPermit = (bytes > RequestThrottle.SMALL_BODY_BYTES ? throttle.largeBodies : throttle.smallBodies)
                .acquire(user, bytes);
        return bodyPermit.admitted();
    }

    /**
     * Runs the work once the request has a slot and a turn, and releases all permits when the work completes. The body
     * has been read by now, and has the given size.
     */
    public Future<Void> serve(long bytes, Supplier<Future<Void>> work) {
        if (isClosed) {
            return Future.succeededFuture();
        }
        bodyBytes = bytes;
        if (bodyPermit != null) {
            bodyPermit.shrinkTo(bytes);
        }
        slotPermit = openSlots.acquire(user, 1);
        return slotPermit
                .admitted()
                .compose(placed -> takeTurn())
                .compose(inTurn -> {
                    isWorking = true;
                    return work.get();
                })
                .andThen(done -> close());
    }

    /** Runs one slice of a long response in a turn. It uses the request's first turn if that has not ended. */
    public <T> Future<T> inTurn(Supplier<Future<T>> slice) {
        return takeTurn().compose(inTurn -> slice.get()).andThen(done -> endTurn());
    }

    /** Ends the turn when the work is done, although the response may not have been sent yet. */
    public void endTurn() {
        if (turnPermit != null) {
            throttle.endTurn(turnPermit);
            turnPermit = null;
        }
    }

    /** Exchanges all of the request's permits for one among the long polls. */
    public void beginLongPoll() {
        Permit waiting = throttle.longPolls.acquire(user, 1 + bodyBytes / BYTES_PER_LONG_POLL_PERMIT);
        release();
        slotPermit = waiting;
    }

    /**
     * Call this when the response has ended or the client has disconnected. Work that has started keeps its permits, or
     * a client could evade the limits by disconnecting.
     */
    public void abandon() {
        if (!isWorking) {
            if (turnPermit != null) {
                turnPermit.release();
            }
            close();
        }
    }

    private Future<Void> takeTurn() {
        if (turnPermit == null) {
            turnPermit = activeTurns.acquire(user, 1);
        }
        return turnPermit.admitted();
    }

    private void close() {
        isClosed = true;
        release();
    }

    private void release() {
        endTurn();
        if (slotPermit != null) {
            slotPermit.release();
        }
        if (bodyPermit != null) {
            bodyPermit.release();
        }
    }
}
