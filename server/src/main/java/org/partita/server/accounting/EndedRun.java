package org.partita.server.accounting;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.Outcome;
import org.partita.core.job.Run;

/**
 * A run that has left its nodes.
 *
 * @param job as it was while it ran
 * @param comment what its job's comment then said
 */
public record EndedRun(
        Job job,
        String partition,
        Outcome outcome,
        boolean requeued,
        @Nullable String comment) {
    public Run run() {
        return job.activeRun().orElseThrow();
    }

    public double cpuSeconds() {
        return outcome.usage().cpuMillis() / 1000.0;
    }

    public String ending() {
        if (requeued) {
            return "requeued";
        }
        return outcome.deletedBy() == null ? "finished" : "deleted";
    }
}
