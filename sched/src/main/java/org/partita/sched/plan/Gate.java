package org.partita.sched.plan;

import java.util.Optional;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.sched.view.Line;

/** A rule that keeps a class of jobs from starting, and from being top jobs, however much room there is. */
public interface Gate {
    Gate QUEUE_STARTED =
            line -> line.ask().queue().isStarted() ? Optional.empty() : Optional.of(Obstacle.QUEUE_STOPPED.reason());

    Optional<Reason> bars(Line line);
}
