package org.partita.server.job.command;

/** A scheduler's answer, or its failure to answer, about when a job would start in one of its queues. */
public sealed interface AutoRouteForecast {
    /** The expected start in seconds since 1970, or Long.MAX_VALUE if the scheduler cannot tell. */
    record StartsAt(long at) implements AutoRouteForecast {}

    /** Why the job is not expected to start. */
    enum NoStart implements AutoRouteForecast {
        SCHEDULER_DOWN,
        NEVER_FITS
    }
}
