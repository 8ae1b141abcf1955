package org.partita.core.state;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;

/**
 * Computes PBS's eligible_time: a job's time in state Q, less the time during which its owner's own limits or budgets
 * blocked it.
 *
 * <p>Jobs of one class are blocked and unblocked together, so each class that has been blocked has one clock, and only
 * that clock is written when this changes. A job's blocked time is its class's clock plus an offset of its own, which
 * is set when it joins or leaves a class. Only {@link ClusterState} changes the clocks.
 */
public final class EligibleTimeClocks {
    /** PBS's accrue_type. */
    public enum AccrueType {
        INELIGIBLE(1),
        ELIGIBLE(2),
        RUNNING(3);

        private final int number;

        AccrueType(int number) {
            this.number = number;
        }

        public int number() {
            return number;
        }
    }

    private final ClusterState state;
    private final Map<JobClass, BlockedClock> clocks = new LinkedHashMap<>();

    /**
     * The number of queued jobs by the hash of their class, counted when first needed. A hash collision only keeps a
     * clock for longer.
     */
    private @Nullable Map<Integer, Integer> queued;

    EligibleTimeClocks(ClusterState state) {
        this.state = state;
    }

    public long eligibleSeconds(Job job, long now) {
        return job.queuedSeconds(now) - blockedSeconds(job, now);
    }

    /** The accrue_type of a job that has not finished. */
    public AccrueType typeOf(Job job) {
        if (job.state() instanceof JobState.Queued) {
            return isInNonAccruingQueue(job)
                            || clockOf(job).filter(BlockedClock::isRunning).isPresent()
                    ? AccrueType.INELIGIBLE
                    : AccrueType.ELIGIBLE;
        }
        return job.isPending() || job.isSuspended() ? AccrueType.INELIGIBLE : AccrueType.RUNNING;
    }

    /**
     * Gives a job's new record the offset that preserves its blocked time. Every record passes through here before it
     * is applied.
     */
    public Job withUpdatedOffset(Job after, long now) {
        long blocked = state.jobOrSubjob(after.id())
                .map(before -> blockedSeconds(before, now))
                .orElse(0L);
        long offset = blocked - clockReading(after, now);
        return offset == after.blockedOffset() ? after : after.withBlockedOffset(offset);
    }

    /** Returns the change, if one is needed, that starts or stops a class's clock. */
    public Optional<Change> setBlocked(JobClass jobs, boolean blocked, long now) {
        BlockedClock clock = clocks.getOrDefault(jobs, new BlockedClock(jobs, 0, null));
        return clock.isRunning() == blocked
                ? Optional.empty()
                : Optional.of(new Change.PutBlockedClock(
                        new BlockedClock(jobs, clock.secondsAt(now), blocked ? Long.valueOf(now) : null)));
    }

    /** The classes that have a clock but no jobs left. */
    public Stream<JobClass> unusedClocks() {
        return clocks.keySet().stream().filter(jobs -> !hasJobs(jobs));
    }

    void apply(Change.OfBlockedClock change) {
        clocks.compute(
                change.jobs(), (jobs, before) -> change instanceof Change.PutBlockedClock put ? put.clock() : null);
    }

    Stream<Change> asChanges() {
        return clocks.values().stream().map(Change.PutBlockedClock::new);
    }

    void count(Job job, int sign) {
        if (queued != null && job.state() instanceof JobState.Queued) {
            queued.merge(JobClass.of(job).hashCode(), sign, ClusterConfig::sumUnlessZero);
        }
    }

    private boolean hasJobs(JobClass jobs) {
        Map<Integer, Integer> counts = queued;
        if (counts == null) {
            counts = new HashMap<>();
            queued = counts;
            state.jobs().forEach(job -> count(job, 1));
        }
        return counts.containsKey(jobs.hashCode());
    }

    private long blockedSeconds(Job job, long now) {
        return Math.max(0, Math.min(job.queuedSeconds(now), job.blockedOffset() + clockReading(job, now)));
    }

    private long clockReading(Job job, long now) {
        if (!(job.state() instanceof JobState.Queued)) {
            return 0;
        }
        return isInNonAccruingQueue(job)
                ? now
                : clockOf(job).map(clock -> clock.secondsAt(now)).orElse(0L);
    }

    /**
     * A job in a routing queue or a reservation's queue does not compete for nodes, and could later be moved out with
     * the time that it had accrued.
     */
    private boolean isInNonAccruingQueue(Job job) {
        return state.queue(job.queue())
                        .filter(queue -> queue.is(Queue.Type.ROUTE))
                        .isPresent()
                || state.reservations().ofQueue(job.queue()).isPresent();
    }

    private Optional<BlockedClock> clockOf(Job job) {
        return clocks.isEmpty() ? Optional.empty() : Optional.ofNullable(clocks.get(JobClass.of(job)));
    }
}
