package org.partita.sched.plan;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.sched.view.Line;

/** A rule that keeps a class of jobs from starting, and from being top jobs, however much room there is. */
public interface Gate {
    Optional<Reason> bars(Line line);

    /** Hears of each job that the pass starts. */
    default void started(Job job) {}
}
