package org.partita.tests.benchmark;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs an asynchronous action many times, with bounded concurrency, on one event loop. */
final class ConcurrentRepeater {
    private final Promise<Void> done = Promise.promise();
    private final IntFunction<Future<?>> action;
    private final int times;
    private int begun;
    private int ended;

    private ConcurrentRepeater(int times, IntFunction<Future<?>> action) {
        this.times = times;
        this.action = action;
    }

    /** Returns when all the actions have succeeded, or throws the first failure. */
    static void times(int times, int concurrency, Context loop, IntFunction<Future<?>> action) {
        ConcurrentRepeater concurrentRepeater = new ConcurrentRepeater(times, action);
        loop.runOnContext(entered -> IntStream.range(0, concurrency).forEach(lane -> concurrentRepeater.next()));
        concurrentRepeater.done.future().await();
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
