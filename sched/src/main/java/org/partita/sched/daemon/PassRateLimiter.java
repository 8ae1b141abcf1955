package org.partita.sched.daemon;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Rate limits the passes that are caused by a flood of jobs that cannot start, so that they do not use up a core that
 * the server needs to accept those jobs.
 *
 * <p>After several passes in a row have looked at new jobs and started none, such passes may use a twentieth of the
 * time. Only new jobs are ever delayed, and by one second at most.
 */
final class PassRateLimiter {
    private static final int ELAPSED_PER_WASTED_TIME = 20;
    private static final int FRUITLESS_PASS_THRESHOLD = 3;
    private static final Duration BURST = Duration.ofSeconds(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(1);

    /** The time at which the time wasted on fruitless passes has been made up for. */
    private Duration debtRepaidAt = Duration.ZERO;

    private int fruitlessPasses;

    void recordProductivePass() {
        debtRepaidAt = Duration.ZERO;
    }

    /** Records a pass that had only new jobs to look at and started none of them. */
    void recordFruitlessPass(Duration began, Duration ended) {
        fruitlessPasses =
                debtRepaidAt.compareTo(began) < 0 ? 1 : Math.min(FRUITLESS_PASS_THRESHOLD, fruitlessPasses + 1);
        Duration owed = Collections.max(List.of(debtRepaidAt, began))
                .plus(ended.minus(began).multipliedBy(ELAPSED_PER_WASTED_TIME));
        debtRepaidAt = Collections.min(List.of(owed, ended.plus(BURST).plus(MAX_DELAY)));
    }

    /** The earliest time for a pass that has only new jobs to look at. */
    Duration nextAllowedPass() {
        return fruitlessPasses < FRUITLESS_PASS_THRESHOLD ? Duration.ZERO : debtRepaidAt.minus(BURST);
    }
}
