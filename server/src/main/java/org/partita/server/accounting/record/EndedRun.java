package org.partita.server.accounting.record;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.Run;

/**
 * A run that has left its nodes.
 *
 * @param job the job as it was while it ran
 * @param comment the job's comment when the run ended
 */
public record EndedRun(
        Job job,
        String partition,
        JobOutcome outcome,
        boolean requeued,
        @Nullable String comment) {
    public Run run() {
        return job.activeRun().orElseThrow();
    }

    public double cpuSeconds() {
        return outcome.usage().cpuMillis() / 1000.0;
    }

    public String endReason() {
        if (requeued) {
            return "requeued";
        }
        return outcome.deletedBy() == null ? "finished" : "deleted";
    }
}
