package org.partita.sched.view;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;

/** The waiting jobs of one job class, in the order of submission. It is never empty. */
public final class JobClassQueue {
    /** The id breaks ties, because two jobs briefly have the same rank while they swap places. */
    public static final Comparator<Job> SUBMISSION_ORDER =
            Comparator.comparingLong(Job::rank).thenComparingLong(Job::id);

    private final JobClass jobClass;
    private final NavigableSet<Job> jobs = new TreeSet<>(SUBMISSION_ORDER);
    private @Nullable JobRequirements requirements;
    private int interruptedWaits;

    /** Creates a queue of a single job, which is not part of any view. */
    public static Optional<JobClassQueue> ofSingleJob(Job job, Function<Job, Optional<JobRequirements>> resolver) {
        JobClassQueue classQueue = new JobClassQueue(JobClass.of(job));
        classQueue.add(job);
        return classQueue.resolveRequirements(resolver) ? Optional.of(classQueue) : Optional.empty();
    }

    JobClassQueue(JobClass jobClass) {
        this.jobClass = jobClass;
    }

    public JobClass jobClass() {
        return jobClass;
    }

    public Job first() {
        return jobs.first();
    }

    public Job last() {
        return jobs.last();
    }

    /** Returns the number of waiting jobs, counting each waiting subjob. */
    public int size() {
        return jobs.size() - 1 + first().instanceCount();
    }

    /** Returns the jobs. An array comes first, and represents its subjobs that have never started. */
    public Collection<Job> jobs() {
        return Collections.unmodifiableCollection(jobs);
    }

    /** Whether each job has waited at least as long as those submitted after it. */
    public boolean isSortedByWaitTime() {
        return interruptedWaits == 0;
    }

    public JobRequirements requirements() {
        return requireNonNull(requirements);
    }

    void add(Job job) {
        jobs.add(job);
        interruptedWaits += hasWaitedThroughout(job) ? 0 : 1;
    }

    /** Returns whether any job is left. */
    boolean remove(Job job) {
        jobs.remove(job);
        interruptedWaits -= hasWaitedThroughout(job) ? 0 : 1;
        return !jobs.isEmpty();
    }

    /** Computes the requirements unless they are cached. Returns false if this class belongs to another scheduler. */
    boolean resolveRequirements(Function<Job, Optional<JobRequirements>> resolver) {
        if (requirements == null) {
            requirements = resolver.apply(first()).orElse(null);
        }
        return requirements != null;
    }

    void clearRequirements() {
        requirements = null;
    }

    private static boolean hasWaitedThroughout(Job job) {
        return job.state() instanceof JobState.Queued queued
                && job.rank() == job.id()
                && queued.eligibleAt() - job.waitedSeconds() == job.submittedAt();
    }
}
