package org.partita.server.supervisor;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** When a program that keeps ending may be started again: at once the first time, then ever later. */
record Backoff(Instant lastStart, Duration delay) {
    static final Backoff NONE = new Backoff(Instant.EPOCH, Duration.ZERO);

    private static final Duration FIRST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofSeconds(30);

    /** A start this long after the last one begins a new series. */
    private static final Duration FORGIVEN = Duration.ofMinutes(1);

    boolean allows(Instant now) {
        // A clock that was set back must not keep a scheduler down.
        return now.isBefore(lastStart) || !now.isBefore(lastStart.plus(delay));
    }

    Backoff startedAt(Instant now) {
        if (Duration.between(lastStart, now).compareTo(FORGIVEN) >= 0) {
            return new Backoff(now, FIRST);
        }
        return new Backoff(now, Collections.min(List.of(delay.multipliedBy(2), LONGEST)));
    }
}
