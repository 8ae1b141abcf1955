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

/** The waiting jobs of one class, in the order of submission. It is never empty. */
public final class Line {
    /** Two jobs have the same rank for a moment while they change places. */
    public static final Comparator<Job> ORDER =
            Comparator.comparingLong(Job::rank).thenComparingLong(Job::id);

    private final JobClass jobClass;
    private final NavigableSet<Job> jobs = new TreeSet<>(ORDER);
    private @Nullable Ask ask;
    private int interrupted;

    /** A line of one job that is in no view. */
    public static Optional<Line> alone(Job job, Asks asks) {
        return alone(job, asks::of);
    }

    public static Optional<Line> alone(Job job, Function<Job, Optional<Ask>> asks) {
        Line line = new Line(JobClass.of(job));
        line.add(job);
        return line.prepare(asks) ? Optional.of(line) : Optional.empty();
    }

    Line(JobClass jobClass) {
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

    /** Counts each subjob that waits. */
    public int size() {
        return jobs.size() - 1 + first().copies();
    }

    /** An array is first, and stands for its subjobs that have never started. */
    public Collection<Job> jobs() {
        return Collections.unmodifiableCollection(jobs);
    }

    /** Whether each job has waited at least as long as those submitted after it. */
    public boolean waitsInOrder() {
        return interrupted == 0;
    }

    public Ask ask() {
        return requireNonNull(ask);
    }

    void add(Job job) {
        jobs.add(job);
        interrupted += hasWaitedThroughout(job) ? 0 : 1;
    }

    /** Returns whether any job is left. */
    boolean remove(Job job) {
        jobs.remove(job);
        interrupted -= hasWaitedThroughout(job) ? 0 : 1;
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
                && job.rank() == job.id()
                && queued.eligibleAt() - job.waitedSeconds() == job.submittedAt();
    }
}
