package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;

/** During one pass, keeps classes of jobs from starting and from becoming top jobs, however much is free. */
public interface StartGate {
    /** Returns why the jobs of a class may not start. Its first job, which may be an array, stands for them all. */
    Optional<Reason> blockingReason(JobClass jobClass, Job first);

    /** Is called for each job that the pass starts. */
    default void recordStart(Job job) {}
}
