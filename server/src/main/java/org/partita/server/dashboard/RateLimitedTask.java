package org.partita.server.dashboard;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.timer.Timers;

/**
 * Runs costly work once for all the callers who are waiting for it. Each caller gets the result of a run that began
 * after its call. A pause after each run, in proportion to its duration, keeps the work from crowding out the server's
 * other work however many callers there are.
 */
public final class RateLimitedTask<T> {
    private static final Duration MIN_PAUSE = Duration.ofMillis(250);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(30);
    private static final int PAUSE_TO_WORK_RATIO = 10;

    private final Timers timers;
    private final Supplier<Future<T>> work;
    private @Nullable Promise<T> pending;
    private boolean idle = true;

    public RateLimitedTask(Timers timers, Supplier<Future<T>> work) {
        this.timers = timers;
        this.work = work;
    }

    public Future<T> nextResult() {
        Promise<T> promise = pending == null ? Promise.promise() : pending;
        pending = promise;
        if (idle) {
            runIfRequested();
        }
        return promise.future();
    }

    private void runIfRequested() {
        Promise<T> promise = pending;
        pending = null;
        idle = promise == null;
        if (promise == null) {
            return;
        }
        Timers.TimerHandle stopwatch = timers.schedule(MAX_PAUSE, () -> {});
        Future.succeededFuture().compose(none -> work.get()).onComplete(result -> {
            Duration pause = MAX_PAUSE.minus(stopwatch.remaining()).multipliedBy(PAUSE_TO_WORK_RATIO);
            stopwatch.cancel();
            timers.schedule(
                    Collections.max(List.of(MIN_PAUSE, Collections.min(List.of(pause, MAX_PAUSE)))),
                    this::runIfRequested);
            promise.handle(result);
        });
    }
}
