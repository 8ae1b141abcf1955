package org.partita.server.overview;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.server.link.Alarms;

/**
 * Shares costly work among all who ask for it. Each gets the result of work that began after they asked, and a rest after
 * each time keeps it from crowding out the server's other work, however many ask.
 */
public final class Paced<T> {
    private static final Duration LEAST_REST = Duration.ofMillis(250);
    private static final Duration MOST_REST = Duration.ofSeconds(30);
    private static final int REST_TO_WORK = 10;

    private final Alarms alarms;
    private final Supplier<Future<T>> work;
    private @Nullable Promise<T> wanted;
    private boolean idle = true;

    public Paced(Alarms alarms, Supplier<Future<T>> work) {
        this.alarms = alarms;
        this.work = work;
    }

    public Future<T> next() {
        Promise<T> promise = wanted == null ? Promise.promise() : wanted;
        wanted = promise;
        if (idle) {
            begin();
        }
        return promise.future();
    }

    private void begin() {
        Promise<T> promise = wanted;
        wanted = null;
        idle = promise == null;
        if (promise == null) {
            return;
        }
        Alarms.Alarm stopwatch = alarms.set(MOST_REST, () -> {});
        Future.succeededFuture().compose(none -> work.get()).onComplete(result -> {
            Duration earned = MOST_REST.minus(stopwatch.left()).multipliedBy(REST_TO_WORK);
            stopwatch.cancel();
            alarms.set(Collections.max(List.of(LEAST_REST, Collections.min(List.of(earned, MOST_REST)))), this::begin);
            promise.handle(result);
        });
    }
}
