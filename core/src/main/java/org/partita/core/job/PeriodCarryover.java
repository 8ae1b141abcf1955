package org.partita.core.job;

import org.jspecify.annotations.Nullable;
import org.partita.core.request.Request;

/**
 * Where a run stood when a budget's period began. That much belongs to earlier periods, and this one pays for the rest.
 *
 * @param walltime absent if it had none
 * @param ranSeconds the time that it had run
 * @param waitSeconds the time that it had waited for other jobs
 * @param untimedSeconds the part of that in which its walltime clock stood still
 */
public record PeriodCarryover(
        long periodStart, @Nullable Long walltime, long ranSeconds, long waitSeconds, long untimedSeconds) {

    /** The running time that earlier periods have paid for. Only a budget that stops jobs holds for one with no walltime. */
    public long paidSeconds(boolean stopsJobs) {
        if (walltime != null) {
            return walltime;
        }
        return stopsJobs ? Request.FIVE_YEARS : ranSeconds;
    }
}
