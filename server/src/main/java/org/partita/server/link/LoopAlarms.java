package org.partita.server.link;

import io.vertx.core.Timer;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Alarms on the event loop. */
public record LoopAlarms(Vertx vertx) implements Alarms {
    @Override
    public Alarm set(Duration delay, Runnable action) {
        Timer timer = vertx.timer(delay.toMillis());
        timer.onSuccess(rung -> action.run());
        return new Alarm() {
            @Override
            public Duration left() {
                return Duration.ofMillis(timer.getDelay(TimeUnit.MILLISECONDS));
            }

            @Override
            public void cancel() {
                timer.cancel();
            }
        };
    }
}
