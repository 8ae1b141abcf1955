package org.partita.server.partition;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Exponential backoff for restarting a program that keeps exiting. The first start is immediate. */
record RestartBackoff(Instant lastStart, Duration delay) {
    static final RestartBackoff NONE = new RestartBackoff(Instant.EPOCH, Duration.ZERO);

    private static final Duration INITIAL_DELAY = Duration.ofSeconds(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    /** A start this long after the previous one resets the delay. */
    private static final Duration RESET_AFTER = Duration.ofMinutes(1);

    boolean canStartAt(Instant now) {
        // A clock that was set back must not keep a scheduler down.
        return now.isBefore(lastStart) || !now.isBefore(lastStart.plus(delay));
    }

    RestartBackoff afterStartAt(Instant now) {
        if (Duration.between(lastStart, now).compareTo(RESET_AFTER) >= 0) {
            return new RestartBackoff(now, INITIAL_DELAY);
        }
        return new RestartBackoff(now, Collections.min(List.of(delay.multipliedBy(2), MAX_DELAY)));
    }
}
