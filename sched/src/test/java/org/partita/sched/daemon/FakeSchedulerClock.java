package org.partita.sched.daemon;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that the test moves. */
final class FakeSchedulerClock implements SchedulerClock {
    private Duration elapsed = Duration.ZERO;

    void advance(Duration by) {
        elapsed = elapsed.plus(by);
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public long epochSecond() {
        return 1000 + elapsed.toSeconds();
    }

    @Override
    public Duration elapsed() {
        return elapsed;
    }
}
