package org.partita.core.job;

import org.jspecify.annotations.Nullable;
import org.partita.core.request.ResourceRequest;

/**
 * How far a run had got when a budget period began. That much belongs to earlier periods, and the new period pays for
 * the rest.
 *
 * @param walltime absent if the job had none
 * @param ranSeconds the time that it had run
 * @param waitSeconds the time that it had waited for other jobs
 * @param untimedSeconds the part of that waiting during which its walltime clock was stopped
 */
public record PeriodCarryover(
        long periodStart, @Nullable Long walltime, long ranSeconds, long waitSeconds, long untimedSeconds) {

    /**
     * The running time that earlier periods have paid for. Only a budget that blocks jobs claims anything in advance
     * for a job with no walltime.
     */
    public long paidSeconds(boolean blocksJobs) {
        if (walltime != null) {
            return walltime;
        }
        return blocksJobs ? ResourceRequest.FIVE_YEARS : ranSeconds;
    }
}
