package org.partita.sched.plan;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.sched.view.JobClassQueue;

/** A rule that keeps a class of jobs from starting and from becoming top jobs, however many resources are free. */
public interface StartGate {
    Optional<Reason> blockingReason(JobClassQueue classQueue);

    /** Is called for each job that the pass starts. */
    default void recordStart(Job job) {}
}
