package org.partita.core.cluster;

import org.jspecify.annotations.Nullable;

/**
 * A node's power state. All the vnodes of a mom have the state of the mom's own node.
 *
 * @param since when the current phase began
 * @param fault why the node last failed to power off or on
 */
public record PowerState(Phase phase, long since, @Nullable String fault) {
    public static final PowerState AWAKE = new PowerState(Phase.AWAKE, 0, null);

    /**
     * A node is FALLING_ASLEEP until its sleep command has ended and its mom has disconnected, and WAKING until its mom
     * reconnects.
     */
    public enum Phase {
        AWAKE,
        WAKING,
        ASLEEP,
        FALLING_ASLEEP
    }

    public static PowerState entering(Phase phase, long now) {
        return new PowerState(phase, now, null);
    }

    /**
     * The state after a failed power command. Power saving leaves the node alone, so it is up or down as its mom is.
     */
    public static PowerState failed(String fault) {
        return new PowerState(Phase.AWAKE, 0, fault);
    }

    /** True from when the node is told to power off until its mom reconnects. */
    public boolean isAsleep() {
        return phase != Phase.AWAKE;
    }

    /**
     * The latest time at which the node will be awake if it is needed now, given how long powering off or on may take.
     */
    public long awakeBy(long now, long stepSeconds) {
        return switch (phase) {
            case AWAKE -> now;
            case WAKING -> since + stepSeconds;
            case ASLEEP -> now + stepSeconds;
            case FALLING_ASLEEP -> since + 2 * stepSeconds;
        };
    }
}
