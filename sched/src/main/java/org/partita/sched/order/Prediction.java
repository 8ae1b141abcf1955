package org.partita.sched.order;

import java.util.List;
import org.partita.core.state.RecentRuns;
import org.partita.sched.timeline.Length;

/** Guesses how long a job will run from its owner's last runs. A guess only orders jobs; plans use walltimes. */
final class Prediction {
    private static final int RUNS_AVERAGED = 2;

    private Prediction() {}

    static long seconds(RecentRuns recent, Length length) {
        List<RecentRuns.Past> runs = recent.runs();
        if (runs.size() < RUNS_AVERAGED) {
            return length.seconds();
        }
        long sum = runs.subList(runs.size() - RUNS_AVERAGED, runs.size()).stream()
                .mapToLong(RecentRuns.Past::seconds)
                .sum();
        return Math.max(1, Math.min(length.seconds(), sum / RUNS_AVERAGED));
    }
}
