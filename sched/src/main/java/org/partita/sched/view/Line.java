package org.partita.sched.view;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;

/** The waiting jobs of one class, in the order of submission. It is never empty. */
public final class Line {
    private final JobClass jobClass;
    private final NavigableMap<Long, Job> jobs = new TreeMap<>();
    private @Nullable Ask ask;
    private int interrupted;

    /** A line of one job that is in no view. */
    public static Optional<Line> alone(Job job, Asks asks) {
        Line line = new Line(JobClass.of(job));
        line.add(job);
        return line.prepare(asks::of) ? Optional.of(line) : Optional.empty();
    }

    Line(JobClass jobClass) {
        this.jobClass = jobClass;
    }

    public JobClass jobClass() {
        return jobClass;
    }

    public Job first() {
        return jobs.firstEntry().getValue();
    }

    public Job last() {
        return jobs.lastEntry().getValue();
    }

    /** Counts each subjob that waits. */
    public int size() {
        return jobs.size() - 1 + first().copies();
    }

    /** An array is first, and stands for its subjobs that have never started. */
    public Collection<Job> jobs() {
        return Collections.unmodifiableCollection(jobs.values());
    }

    /** Whether each job has waited at least as long as those submitted after it. */
    public boolean waitsInOrder() {
        return interrupted == 0;
    }

    public Ask ask() {
        return requireNonNull(ask);
    }

    void add(Job job) {
        jobs.put(job.id(), job);
        interrupted += hasWaitedThroughout(job) ? 0 : 1;
    }

    /** Returns whether any job is left. */
    boolean remove(long job) {
        interrupted -= hasWaitedThroughout(requireNonNull(jobs.remove(job))) ? 0 : 1;
        return !jobs.isEmpty();
    }

    /** Works out the ask unless it is known. Returns false if the line is not this scheduler's. */
    boolean prepare(Function<Job, Optional<Ask>> asks) {
        if (ask == null) {
            ask = asks.apply(first()).orElse(null);
        }
        return ask != null;
    }

    void forgetAsk() {
        ask = null;
    }

    private static boolean hasWaitedThroughout(Job job) {
        return job.state() instanceof JobState.Queued queued
                && queued.eligibleAt() - job.waitedSeconds() == job.submittedAt();
    }
}
