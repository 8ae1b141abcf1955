package org.partita.sched.simulate;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;

/** Stands in for the moms. Only this class knows how long jobs really run, and it reports when each run ends. */
final class SimulatedRunEnds {
    private record End(long time, long job) {}

    private final Map<Long, SimulatedJob> tasks = new HashMap<>();
    private final Map<Long, End> endsByJob = new HashMap<>();
    private final NavigableSet<End> ends =
            new TreeSet<>(Comparator.comparingLong(End::time).thenComparingLong(End::job));

    void register(SimulatedJob task) {
        tasks.put(task.job().id(), task);
    }

    SimulatedJob unregister(long job) {
        return requireNonNull(tasks.remove(job));
    }

    /** Updates a job's end time after it was started, suspended, resumed or told to end. */
    void update(Job job, long now) {
        Optional.ofNullable(endsByJob.remove(job.id())).ifPresent(ends::remove);
        if (job.activeRun().isPresent() && !job.isSuspended()) {
            End end = new End(now + Math.max(1, secondsLeft(job, now)), job.id());
            endsByJob.put(job.id(), end);
            ends.add(end);
        }
    }

    /** Returns when the next run ends, or Long.MAX_VALUE if nothing is running. */
    long nextEnd() {
        return ends.isEmpty() ? Long.MAX_VALUE : ends.first().time();
    }

    /** Removes and returns the job whose run ends next. */
    long takeNextEnding() {
        long job = requireNonNull(ends.pollFirst()).job();
        endsByJob.remove(job);
        return job;
    }

    private long secondsLeft(Job job, long now) {
        if (job.state() instanceof JobState.Running running) {
            long seconds = requireNonNull(tasks.get(job.id())).runSeconds();
            return Math.min(seconds, job.request().walltimeSeconds().orElse(seconds))
                    - running.run().secondsRun(now);
        }
        return 0;
    }
}
