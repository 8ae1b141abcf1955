package org.partita.sched.plan;

import java.util.Comparator;
import org.partita.core.job.Job;
import org.partita.sched.view.Line;

/** The first job of a line that a pass has yet to deal with. */
public record Turn(Line line, Job job) {
    /** Jobs of queues with a higher Priority go first. */
    public static final Comparator<Turn> BY_QUEUE_PRIORITY =
            (a, b) -> Long.compare(b.line.ask().queuePriority(), a.line.ask().queuePriority());

    public static final Comparator<Turn> BY_SUBMISSION = Comparator.comparingLong(turn -> turn.job.id());
}
