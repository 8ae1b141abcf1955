package org.partita.sched.timeline;

import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;

/** A run limit on one holder. It is on the timeline like any resource, so no job uses up what a top job will need of it. */
public final class Allowance {
    /** What one job takes of an allowance. */
    public record Draw(Allowance allowance, long amount) {
        public boolean fits(Window window) {
            return allowance.track.freeDuring(window).covers(amounts());
        }

        Amounts amounts() {
            return new Amounts(amount);
        }
    }

    private final Quota quota;
    private final Track track;

    /** A soft limit is only counted. */
    Allowance(Quota quota) {
        this.quota = quota;
        track = new Track(new Amounts(quota.family() == Family.RUN ? quota.mostAmount() : Long.MAX_VALUE));
    }

    public Quota quota() {
        return quota;
    }

    public long inUse() {
        return track.capacity().get(0) - track.freeDuring(Window.PRESENT).get(0);
    }

    Track track() {
        return track;
    }
}
