package org.partita.sched.timeline;

/** The seconds from one time up to, but not including, another. */
public record TimeWindow(long from, long until) {
    /**
     * A start that is earlier than every real time, so that a job that has exceeded its walltime still counts as
     * running.
     */
    private static final long NOW = Long.MIN_VALUE;

    /** The present moment alone, which no top job overlaps. */
    public static final TimeWindow PRESENT = new TimeWindow(NOW, NOW);

    public static TimeWindow fromNowUntil(long until) {
        return new TimeWindow(NOW, until);
    }

    public boolean hasBegun() {
        return from == NOW;
    }

    boolean contains(long time) {
        return from <= time && time < until;
    }
}
