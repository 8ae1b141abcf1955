package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.partita.server.state.writer.Writer;

/**
 * Runs asynchronous operations one at a time. This keeps an in-memory copy consistent with its table, so that a load
 * cannot bring back what was revoked.
 */
public final class AsyncSerializer {
    private static final int MAX_WAITING = 10_000;

    private final Vertx vertx;
    private Future<?> last = Future.succeededFuture();
    private int waiting;

    public AsyncSerializer(Vertx vertx) {
        this.vertx = vertx;
    }

    public <T> Future<T> submit(Supplier<Future<T>> change) {
        if (waiting >= MAX_WAITING) {
            return Future.failedFuture(Writer.databaseUnavailable());
        }
        waiting++;
        // The timer keeps a long queue of operations that fail at once from growing the stack.
        Future<T> done = last.transform(earlier -> vertx.timer(1))
                .compose(turn -> change.get())
                .andThen(result -> waiting--);
        last = done;
        return done;
    }
}
