package org.partita.sched.plan;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.policy.Eviction;
import org.partita.core.resource.BuiltIn;
import org.partita.core.wire.FromSched;
import org.partita.sched.timeline.Span;

/**
 * A running job that could make room.
 *
 * @param after what it would go on holding: nothing, unless it is suspended
 * @param milder the same job suspended, if it is to end only because that frees too little
 * @param guest whether it has borrowed the nodes, and is recalled once the job is booked on them
 */
record Target(
        Job job,
        Eviction eviction,
        Span span,
        @Nullable Span after,
        @Nullable Target milder,
        boolean guest) {
    /** It is on its way out already, so counting on its room costs nothing. */
    boolean isLeaving() {
        return guest || job.state() instanceof JobState.Exiting;
    }

    boolean ends() {
        return after == null;
    }

    long cpus() {
        return job.request().resources().amount(BuiltIn.NCPUS);
    }

    FromSched.Victim victim() {
        return new FromSched.Victim(job.runId(), eviction);
    }
}
