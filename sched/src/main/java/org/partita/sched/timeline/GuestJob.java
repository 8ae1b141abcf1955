package org.partita.sched.timeline;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;

/**
 * A job on borrowed nodes, as the lender sees it. The lender plans as if it had already ended, since it can be
 * recalled.
 *
 * @param span what it holds of the lender's nodes. The span's number differs from the job's id, which the borrower's
 *     span uses
 * @param endsAt when its walltime runs out
 */
public record GuestJob(Job job, TimelineSpan span, long endsAt) {

    static GuestJob of(Job job, ResourceClaims claims) {
        return new GuestJob(
                job,
                new TimelineSpan(-1 - job.id(), TimeWindow.fromNowUntil(0), true, claims),
                job.activeRun().orElseThrow().endAfter(job.request().walltimeOrDefault()));
    }

    /** Returns whether the job has been recalled or is exiting. */
    public boolean isLeaving() {
        return job.state() instanceof JobState.Exiting
                || job.activeRun().orElseThrow().isRecalled();
    }

    /** Returns the lender's own slots of the nodes that the job uses. */
    public List<NodeSlot> nodeSlots() {
        return span.claims().nodeSlots();
    }
}
