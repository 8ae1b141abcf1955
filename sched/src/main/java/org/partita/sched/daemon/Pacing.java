package org.partita.sched.daemon;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Keeps a flood of jobs that cannot start from taking a core, which the server needs to take them in. Once several passes in a row have
 * looked at new jobs in vain, such passes may use a twentieth of the time. Only new jobs ever wait for that, and for a second at most.
 */
final class Pacing {
    private static final int SHARE = 20;
    private static final int SEVERAL = 3;
    private static final Duration BURST = Duration.ofSeconds(1);
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    /** When the time that passes have wasted is made up for. */
    private Duration evenAt = Duration.ZERO;

    private int inVain;

    void startedSome() {
        evenAt = Duration.ZERO;
    }

    /** For a pass that had only new jobs to look at. */
    void startedNone(Duration began, Duration ended) {
        inVain = evenAt.compareTo(began) < 0 ? 1 : Math.min(SEVERAL, inVain + 1);
        Duration owed =
                Collections.max(List.of(evenAt, began)).plus(ended.minus(began).multipliedBy(SHARE));
        evenAt = Collections.min(List.of(owed, ended.plus(BURST).plus(LONGEST_REST)));
    }

    /** The earliest time for a pass that has only new jobs to look at. */
    Duration restsUntil() {
        return inVain < SEVERAL ? Duration.ZERO : evenAt.minus(BURST);
    }
}
