package org.partita.sched.process;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.partita.sched.daemon.Time;

/** The machine's clocks. */
final class SystemTime implements Time {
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
