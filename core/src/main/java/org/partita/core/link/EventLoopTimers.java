package org.partita.core.link;

import io.vertx.core.Timer;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.partita.core.timer.Timers;

/** Timers that run on the Vert.x event loop. */
public record EventLoopTimers(Vertx vertx) implements Timers {
    @Override
    public long epochSeconds() {
        return Instant.now().getEpochSecond();
    }

    @Override
    public TimerHandle schedule(Duration delay, Runnable action) {
        Timer timer = vertx.timer(delay.toMillis());
        timer.onSuccess(fired -> action.run());
        return new TimerHandle() {
            @Override
            public Duration remaining() {
                return Duration.ofMillis(timer.getDelay(TimeUnit.MILLISECONDS));
            }

            @Override
            public void cancel() {
                timer.cancel();
            }
        };
    }
}
