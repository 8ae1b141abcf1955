package org.partita.sched.timeline;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;

/**
 * A job on borrowed nodes, as their owners see it: it has as good as ended, since they can recall it.
 *
 * @param span what it holds of their nodes. Its number is not the job's, which the borrower's span has
 * @param endsAt when its walltime ends it
 */
public record Guest(Job job, Span span, long endsAt) {

    static Guest of(Job job, Claims claims) {
        return new Guest(
                job,
                new Span(-1 - job.id(), Window.fromNowUntil(0), true, claims),
                job.activeRun().orElseThrow().endAfter(job.request().longestSeconds()));
    }

    /** Whether it has been told to go. */
    public boolean isLeaving() {
        return job.state() instanceof JobState.Exiting
                || job.activeRun().orElseThrow().isRecalled();
    }

    /** The owners' berths. */
    public List<Berth> berths() {
        return span.claims().berths();
    }
}
