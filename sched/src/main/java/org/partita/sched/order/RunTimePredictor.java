package org.partita.sched.order;

import org.partita.core.state.RecentRuns;
import org.partita.sched.timeline.PlannedDuration;

/**
 * Predicts how long a job will run from its owner's latest runs. A prediction is only used to sort jobs; plans use
 * walltimes.
 */
final class RunTimePredictor {
    /** Shorter runs are mostly failures, and would pull a prediction toward zero. */
    private static final long MIN_RUN_SECONDS = 10;

    private RunTimePredictor() {}

    /**
     * Uses the geometric mean, because run times span orders of magnitude and one long run should change the result
     * little.
     */
    static long predictSeconds(RecentRuns recent, PlannedDuration duration) {
        if (recent.seconds().isEmpty()) {
            return duration.seconds();
        }
        double product = 1;
        for (long seconds : recent.seconds()) {
            product *= (double) Math.max(MIN_RUN_SECONDS, seconds);
        }
        return Math.min(
                duration.seconds(),
                Math.round(Math.pow(product, 1.0 / recent.seconds().size())));
    }
}
