package org.partita.sched.timeline;

/** The seconds from one time up to, but not including, another. */
public record Window(long from, long until) {
    /** Stands before every time, so that a job that has outrun its walltime still counts as running. */
    private static final long NOW = Long.MIN_VALUE;

    /** This moment alone, which no top job overlaps. */
    public static final Window PRESENT = new Window(NOW, NOW);

    public static Window fromNowUntil(long until) {
        return new Window(NOW, until);
    }

    public boolean hasBegun() {
        return from == NOW;
    }

    boolean contains(long time) {
        return from <= time && time < until;
    }
}
