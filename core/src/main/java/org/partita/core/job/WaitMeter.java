package org.partita.core.job;

import org.jspecify.annotations.Nullable;

/**
 * Measures the time that a run has spent waiting for other jobs, which is charged separately from its running time.
 *
 * @param charge what the run keeps while it waits
 * @param seconds how long it had waited at asOf
 * @param counting whether it has been waiting since asOf
 * @param timedSeconds the part of its waits before timedSince during which its walltime clock ran
 * @param timedSince present while the walltime clock runs
 * @param heldSeconds how many seconds of the untimed part its budgets have claimed the cost of
 */
public record WaitMeter(
        ChargeBasis charge,
        long seconds,
        long asOf,
        boolean counting,
        long timedSeconds,
        @Nullable Long timedSince,
        long heldSeconds) {

    static WaitMeter empty(ChargeBasis charge, long now) {
        return new WaitMeter(charge, 0, now, false, 0, null, 0);
    }

    public long secondsBy(long time) {
        return counting ? seconds + Math.max(0, time - asOf) : seconds;
    }

    /** The last moment, up to the given time, at which the meter was counting. */
    public long countedUntil(long time) {
        return counting ? time : Math.min(time, asOf);
    }

    /** The seconds of waiting that counted as walltime. The budget's claim for the walltime covers them. */
    public long timedSecondsBy(long time) {
        return timedSince == null ? timedSeconds : timedSeconds + Math.max(0, time - timedSince);
    }

    /** The seconds of waiting that are charged on top of the walltime. */
    public long untimedSecondsBy(long time) {
        return Math.max(0, secondsBy(time) - timedSecondsBy(time));
    }

    WaitMeter withCounting(boolean on, boolean timed, long now) {
        return new WaitMeter(
                charge,
                on == counting ? seconds : secondsBy(now),
                on == counting ? asOf : now,
                on,
                timedSecondsBy(now),
                on && timed ? Long.valueOf(now) : null,
                heldSeconds);
    }

    WaitMeter withCharge(ChargeBasis other) {
        return new WaitMeter(other, seconds, asOf, counting, timedSeconds, timedSince, heldSeconds);
    }

    WaitMeter withClaimedSeconds(long held) {
        return new WaitMeter(charge, seconds, asOf, counting, timedSeconds, timedSince, held);
    }
}
