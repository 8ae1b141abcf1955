package org.partita.sched.view;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;

/** The queued jobs of one class, in the order of submission. It is never empty. */
public final class Line {
    private final JobClass jobClass;
    private final NavigableMap<Long, Job> jobs = new TreeMap<>();
    private @Nullable Ask ask;

    Line(JobClass jobClass) {
        this.jobClass = jobClass;
    }

    public JobClass jobClass() {
        return jobClass;
    }

    public Job first() {
        return jobs.firstEntry().getValue();
    }

    public Optional<Job> after(Job job) {
        return Optional.ofNullable(jobs.higherEntry(job.id())).map(Map.Entry::getValue);
    }

    public Ask ask() {
        return requireNonNull(ask);
    }

    void add(Job job) {
        jobs.put(job.id(), job);
    }

    /** Returns whether any job is left. */
    boolean remove(long job) {
        jobs.remove(job);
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
}
