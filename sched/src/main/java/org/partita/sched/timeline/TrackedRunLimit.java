package org.partita.sched.timeline;

import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;

/**
 * One run limit as it applies to one holder, such as a user. It is tracked on the timeline like any resource, so no job
 * uses up the part that a top job will need.
 */
public final class TrackedRunLimit {
    /** How much of a run limit one job uses. */
    public record LimitUse(TrackedRunLimit limit, long amount) {
        public boolean fits(TimeWindow window) {
            return limit.profile.freeDuring(window).covers(amounts());
        }

        ResourceVector amounts() {
            return new ResourceVector(amount);
        }
    }

    private final Quota quota;
    private final CapacityProfile profile;

    /** A soft limit gets unlimited capacity, so its use is counted but never blocks a job. */
    TrackedRunLimit(Quota quota) {
        this.quota = quota;
        profile = new CapacityProfile(
                new ResourceVector(quota.family() == LimitKind.RUN ? quota.maxAmount() : Long.MAX_VALUE));
    }

    public Quota quota() {
        return quota;
    }

    public long inUse() {
        return profile.capacity().get(0)
                - profile.freeDuring(TimeWindow.PRESENT).get(0);
    }

    CapacityProfile profile() {
        return profile;
    }
}
