package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;

/** During one pass, keeps classes of jobs from starting and from becoming top jobs, however much is free. */
public interface StartGate {
    /** Returns why a job may not start. The pass then skips the rest of its class. */
    Optional<Reason> blockingReason(JobClass jobClass, Job job);

    /** Is called for each job that the pass starts. */
    default void recordStart(Job job) {}
}
