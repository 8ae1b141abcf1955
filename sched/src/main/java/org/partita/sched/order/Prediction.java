package org.partita.sched.order;

import org.partita.core.state.RecentRuns;
import org.partita.sched.timeline.Length;

/** Guesses how long a job will run from its owner's last runs. A guess only orders jobs; plans use walltimes. */
final class Prediction {
    /** Shorter runs are mostly failures, and would drag a guess toward nothing. */
    private static final long SHORTEST_RUN = 10;

    private Prediction() {}

    /** Run times spread over orders of magnitude, so the mean is the geometric one, which one long run moves little. */
    static long seconds(RecentRuns recent, Length length) {
        if (recent.seconds().isEmpty()) {
            return length.seconds();
        }
        double product = 1;
        for (long seconds : recent.seconds()) {
            product *= (double) Math.max(SHORTEST_RUN, seconds);
        }
        return Math.min(
                length.seconds(),
                Math.round(Math.pow(product, 1.0 / recent.seconds().size())));
    }
}
