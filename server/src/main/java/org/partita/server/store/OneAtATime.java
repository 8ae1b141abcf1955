package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.partita.server.writer.Writer;

/** Runs changes to a table one at a time, so that memory follows the table, and a load cannot bring back what was revoked. */
final class OneAtATime {
    private static final int MOST_WAITING = 10_000;

    private final Vertx vertx;
    private Future<?> last = Future.succeededFuture();
    private int waiting;

    OneAtATime(Vertx vertx) {
        this.vertx = vertx;
    }

    <T> Future<T> take(Supplier<Future<T>> change) {
        if (waiting >= MOST_WAITING) {
            return Future.failedFuture(Writer.databaseAway());
        }
        waiting++;
        // The timer keeps a line of refusals from growing the stack.
        Future<T> done = last.transform(earlier -> vertx.timer(1))
                .compose(turn -> change.get())
                .andThen(result -> waiting--);
        last = done;
        return done;
    }
}
