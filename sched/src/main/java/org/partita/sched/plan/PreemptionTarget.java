package org.partita.sched.plan;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.wire.FromSched;
import org.partita.sched.timeline.TimelineSpan;

/**
 * A running job that could be preempted.
 *
 * @param spanAfter what it would still hold afterwards; null unless it is suspended
 * @param suspendedAlternative the same job with suspension as its method, if it is to be ended only because suspending
 *     frees too little
 * @param guest whether it has borrowed the nodes, and is recalled once the preempting job is booked on them
 */
record PreemptionTarget(
        Job job,
        PreemptMethod preemptMethod,
        TimelineSpan span,
        @Nullable TimelineSpan spanAfter,
        @Nullable PreemptionTarget suspendedAlternative,
        boolean guest) {
    /** Returns whether the job is a guest or is already exiting, so that counting on its resources costs nothing. */
    boolean isLeaving() {
        return guest || job.state() instanceof JobState.Exiting;
    }

    boolean endsRun() {
        return spanAfter == null;
    }

    long cpus() {
        return job.request().resources().amount(BuiltInResources.NCPUS);
    }

    FromSched.Victim victim() {
        return new FromSched.Victim(job.runId(), preemptMethod);
    }
}
