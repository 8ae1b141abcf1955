package org.partita.core.job;

import org.jspecify.annotations.Nullable;

/**
 * The time that a run has spent waiting for other jobs, which it pays for apart from the time that it ran.
 *
 * @param charge what it keeps meanwhile
 * @param seconds how long it had waited at asOf
 * @param counting whether it has been waiting since then
 * @param timedSeconds the part of its waits before timedSince in which its walltime clock ran
 * @param timedSince present while that clock runs
 * @param heldSeconds how much of the other part its budgets hold the cost of
 */
public record WaitMeter(
        ChargeBasis charge,
        long seconds,
        long asOf,
        boolean counting,
        long timedSeconds,
        @Nullable Long timedSince,
        long heldSeconds) {

    static WaitMeter unused(ChargeBasis charge, long now) {
        return new WaitMeter(charge, 0, now, false, 0, null, 0);
    }

    public long secondsBy(long time) {
        return counting ? seconds + Math.max(0, time - asOf) : seconds;
    }

    /** The last moment, up to a given one, that it has counted. */
    public long countedUntil(long time) {
        return counting ? time : Math.min(time, asOf);
    }

    /** What is held for its walltime covers these seconds. */
    public long timedBy(long time) {
        return timedSince == null ? timedSeconds : timedSeconds + Math.max(0, time - timedSince);
    }

    /** These come on top of its walltime. */
    public long untimedBy(long time) {
        return Math.max(0, secondsBy(time) - timedBy(time));
    }

    WaitMeter switched(boolean on, boolean timed, long now) {
        return new WaitMeter(
                charge,
                on == counting ? seconds : secondsBy(now),
                on == counting ? asOf : now,
                on,
                timedBy(now),
                on && timed ? Long.valueOf(now) : null,
                heldSeconds);
    }

    WaitMeter chargedFor(ChargeBasis other) {
        return new WaitMeter(other, seconds, asOf, counting, timedSeconds, timedSince, heldSeconds);
    }

    WaitMeter holding(long held) {
        return new WaitMeter(charge, seconds, asOf, counting, timedSeconds, timedSince, held);
    }
}
