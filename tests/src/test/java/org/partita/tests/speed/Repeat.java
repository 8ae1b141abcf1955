package org.partita.tests.speed;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Does something many times, several at once, on one event loop. */
final class Repeat {
    private final Promise<Void> done = Promise.promise();
    private final IntFunction<Future<?>> action;
    private final int times;
    private int begun;
    private int ended;

    private Repeat(int times, IntFunction<Future<?>> action) {
        this.times = times;
        this.action = action;
    }

    /** Returns when all have succeeded, and throws the first failure. */
    static void times(int times, int atOnce, Context loop, IntFunction<Future<?>> action) {
        Repeat repeat = new Repeat(times, action);
        loop.runOnContext(entered -> IntStream.range(0, atOnce).forEach(lane -> repeat.next()));
        repeat.done.future().await();
    }

    private void next() {
        if (begun < times) {
            action.apply(begun++).onFailure(done::tryFail).onSuccess(result -> {
                if (++ended == times) {
                    done.tryComplete();
                }
                next();
            });
        }
    }
}
