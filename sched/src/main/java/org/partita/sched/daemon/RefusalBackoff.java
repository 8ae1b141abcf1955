package org.partita.sched.daemon;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.rule.StartGate;
import org.partita.core.wire.FromSched;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies exponential backoff to starts that the server keeps refusing. A single refusal is a normal race, which the
 * deltas before it explain. If the same job is refused again, its job class waits before the next retry, twice as long
 * each time.
 */
final class RefusalBackoff implements StartGate {
    private static final Logger LOG = LoggerFactory.getLogger(RefusalBackoff.class);
    private static final Duration INITIAL_DELAY = Duration.ofSeconds(1);
    private static final int MAX_DOUBLINGS = 6;

    private record RefusalCount(JobClass jobClass, int count) {}

    private record Backoff(Reason reason, Duration until) {}

    private final Map<Long, RefusalCount> refusalCounts = new HashMap<>();
    private final Map<JobClass, Backoff> backoffs = new HashMap<>();

    void recordRefusal(Job job, Reason reason, Duration now) {
        RefusalCount before = refusalCounts.getOrDefault(job.id(), new RefusalCount(JobClass.of(job), 0));
        refusalCounts.put(job.id(), new RefusalCount(before.jobClass(), before.count() + 1));
        if (before.count() > 0 && !backoffs.containsKey(before.jobClass())) {
            Duration backoff = INITIAL_DELAY.multipliedBy(1L << Math.min(before.count() - 1, MAX_DOUBLINGS));
            backoffs.put(before.jobClass(), new Backoff(reason, now.plus(backoff)));
            LOG.warn(
                    "The server refused job {} again; it and its like wait {} s: {}",
                    job.id(),
                    backoff.toSeconds(),
                    reason.text());
        }
    }

    @Override
    public Optional<Reason> blockingReason(JobClass jobClass, Job job) {
        return Optional.ofNullable(backoffs.get(jobClass)).map(Backoff::reason);
    }

    Optional<Duration> nextExpiry() {
        return backoffs.values().stream().map(Backoff::until).min(Comparator.naturalOrder());
    }

    void removeExpired(Duration now) {
        backoffs.values().removeIf(backoff -> backoff.until().compareTo(now) <= 0);
    }

    /** Clears the refusal counts of the jobs that the last pass was free to propose and did not. */
    void keepOnly(List<FromSched.Start> proposed) {
        if (!refusalCounts.isEmpty()) {
            Set<Long> jobs = proposed.stream().map(FromSched.Start::job).collect(Collectors.toSet());
            refusalCounts
                    .entrySet()
                    .removeIf(entry -> !jobs.contains(entry.getKey())
                            && !backoffs.containsKey(entry.getValue().jobClass()));
        }
    }
}
