package org.partita.sched.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.sched.place.Demand;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/**
 * Finds the jobs that would not fit even if every running job had ended, since jobs that wait for others keep their
 * memory. Such a job takes no top-job slot: it would stand in the way of the very jobs that must run first.
 */
final class WaitersHold {
    private static final Window ONLY_SUSPENDED = new Window(Timeline.SUSPENDED_UNTIL - 2, Timeline.SUSPENDED_UNTIL - 1);

    private final Sketch sketch;
    private final boolean applies;
    private final Map<Demand, Boolean> fits = new HashMap<>();

    WaitersHold(Board board, Sketch sketch) {
        this.sketch = sketch;
        applies = board.state().kin().yielding().stream().anyMatch(Job::holdsAnything);
    }

    Optional<Reason> bars(Ask ask) {
        return applies && !wouldFit(ask) ? Optional.of(Obstacle.HELD_BY_WAITERS.reason()) : Optional.empty();
    }

    /** A job that was preempted may have lost its memory to them, and can go on only where it is. */
    private boolean wouldFit(Ask ask) {
        return ask.resumes()
                .map(same -> same.claims().fitDuring(ONLY_SUSPENDED))
                .orElseGet(() -> fits.computeIfAbsent(
                        ask.demand(),
                        demand -> demand.fitsPools(ONLY_SUSPENDED)
                                && sketch.openings(ONLY_SUSPENDED).find(demand).isPresent()));
    }
}
