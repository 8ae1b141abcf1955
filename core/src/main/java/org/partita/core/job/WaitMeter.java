package org.partita.core.job;

/**
 * The time that a run has spent waiting for other jobs, which it pays for apart from the time that it ran.
 *
 * @param charge what it keeps meanwhile
 * @param seconds how long it had waited at asOf
 * @param counting whether it has been waiting since then
 */
public record WaitMeter(ChargeBasis charge, long seconds, long asOf, boolean counting) {
    public long secondsBy(long time) {
        return counting ? seconds + Math.max(0, time - asOf) : seconds;
    }

    /** The last moment, up to a given one, that it has counted. */
    public long countedUntil(long time) {
        return counting ? time : Math.min(time, asOf);
    }

    WaitMeter switched(boolean on, long now) {
        return on == counting ? this : new WaitMeter(charge, secondsBy(now), now, on);
    }

    WaitMeter chargedFor(ChargeBasis other) {
        return new WaitMeter(other, seconds, asOf, counting);
    }
}
