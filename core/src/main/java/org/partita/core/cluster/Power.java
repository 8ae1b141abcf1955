package org.partita.core.cluster;

import org.jspecify.annotations.Nullable;

/**
 * Where a node is between awake and asleep. A mom's vnodes all have that of its own node.
 *
 * @param since when it began to fall asleep, to sleep or to wake
 * @param fault why it last failed to do so
 */
public record Power(Phase phase, long since, @Nullable String fault) {
    public static final Power AWAKE = new Power(Phase.AWAKE, 0, null);

    /** A node falls asleep until its command has ended and its mom has gone, and wakes until its mom is back. */
    public enum Phase {
        AWAKE,
        WAKING,
        ASLEEP,
        FALLING_ASLEEP
    }

    public static Power entering(Phase phase, long now) {
        return new Power(phase, now, null);
    }

    /** Left to itself again, so that it is up or down as its mom is. */
    public static Power failed(String fault) {
        return new Power(Phase.AWAKE, 0, fault);
    }

    /** True from when it is told to sleep until its mom is back. */
    public boolean sleeps() {
        return phase != Phase.AWAKE;
    }

    /** When it is awake at the latest, if it is needed now and each step takes so many seconds. */
    public long awakeBy(long now, long stepSeconds) {
        return switch (phase) {
            case AWAKE -> now;
            case WAKING -> since + stepSeconds;
            case ASLEEP -> now + stepSeconds;
            case FALLING_ASLEEP -> since + 2 * stepSeconds;
        };
    }
}
