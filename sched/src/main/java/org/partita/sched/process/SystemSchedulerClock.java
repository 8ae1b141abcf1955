package org.partita.sched.process;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.partita.sched.daemon.SchedulerClock;

/** The machine's clocks. */
final class SystemSchedulerClock implements SchedulerClock {
    private final long origin = System.nanoTime();

    @Override
    public long epochSecond() {
        return Instant.now().getEpochSecond();
    }

    @Override
    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - origin);
    }

    @Override
    public ZoneId zone() {
        return ZoneId.systemDefault();
    }
}
