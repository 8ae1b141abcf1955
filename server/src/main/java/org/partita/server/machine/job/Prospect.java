package org.partita.server.machine.job;

/** What a scheduler has said, or shown, of a job that might go to one of its queues. */
public sealed interface Prospect {
    /** Seconds since 1970; Long.MAX_VALUE if it cannot tell when. */
    record Starts(long at) implements Prospect {}

    /** Why it is not expected to start. */
    enum Hindrance implements Prospect {
        SCHEDULER_DOWN,
        NEVER_FITS
    }
}
