package org.partita.server.accounting.record;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.ChargeRule;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * An interval that a run spends on one node, from its start or a resumption to its end or a suspension. Each wait for
 * other jobs is an interval too.
 *
 * @param resources the amounts that the run keeps from other jobs on the node
 * @param strandedCpus the additional CPUs whose share of the node's memory the run takes
 */
public record UsageInterval(
        Key key,
        long from,
        @Nullable Long to,
        Job job,
        String partition,
        String sched,
        Placement.Part part,
        Resources resources,
        long strandedCpus) {
    private static final long RUNNING = 0;
    private static final long COMPUTED_IN_WAITS = -1;

    /**
     * Tells it from all others.
     *
     * @param pausedSeconds the length of the run's suspensions before it; 0 for a wait, which waitStart tells apart
     * @param waitStart when the wait began; 0 for time that it ran, and {@link #COMPUTED_IN_WAITS} for what it computed meanwhile
     */
    public record Key(long job, int run, long runStart, long pausedSeconds, String node, long waitStart) {}

    public boolean isWait() {
        return key.waitStart() > RUNNING;
    }

    /** Returns the waitStart of a job's current intervals, or empty if the job is not being charged at present. */
    static OptionalLong currentWaitStart(@Nullable Job job) {
        Run run = job == null ? null : job.activeRun().orElse(null);
        if (run == null) {
            return OptionalLong.empty();
        }
        WaitMeter waits = run.waits();
        if (waits != null && waits.counting()) {
            return OptionalLong.of(waits.asOf());
        }
        return run.isSuspended() ? OptionalLong.empty() : OptionalLong.of(RUNNING);
    }

    /**
     * Returns a job's current intervals, one for each node. A waiting job has none on a node where it keeps nothing.
     */
    static List<UsageInterval> of(ClusterState state, Job job, String partition, long from, @Nullable Long to) {
        OptionalLong phase = currentWaitStart(job);
        return phase.isEmpty() ? List.of() : inPhase(state, job, partition, phase.getAsLong(), from, to);
    }

    /** The last stretches in which a job ran, with a new end. */
    static List<UsageInterval> lastRunning(ClusterState state, Job job, String partition, long end) {
        return inPhase(state, job, partition, RUNNING, end, end);
    }

    /** The further running time that an ended run pays for since it computed while it waited. It ends with the last wait. */
    static List<UsageInterval> computedInWaits(ClusterState state, EndedRun ended) {
        Run run = ended.run();
        WaitMeter waits = run.waits();
        long seconds = run.secondsComputedInWaits(ended.outcome().finishedAt(), ended.cpuSeconds());
        if (waits == null || seconds == 0) {
            return List.of();
        }
        long from = Math.max(run.startedAt(), waits.countedUntil(ended.outcome().finishedAt()) - seconds);
        return inPhase(state, ended.job(), ended.partition(), COMPUTED_IN_WAITS, from, from + seconds);
    }

    private static List<UsageInterval> inPhase(
            ClusterState state, Job job, String partition, long waitStart, long from, @Nullable Long to) {
        Run run = job.activeRun().orElseThrow();
        boolean isWait = waitStart > RUNNING;
        Map<String, Long> stranded =
                ChargeRule.strandedByNode(state, isWait || !run.isSuspended() ? run : run.resumed(from));
        return Placement.byNode(isWait ? run.retainedParts() : run.placement().keptParts()).stream()
                .map(parts -> new UsageInterval(
                        new Key(
                                job.id(),
                                job.runCount(),
                                run.startedAt(),
                                isWait ? 0 : run.pausedSeconds(),
                                parts.get(0).node(),
                                waitStart),
                        from,
                        to,
                        job,
                        partition,
                        run.sched(),
                        parts.get(0),
                        Placement.takenBy(parts),
                        stranded.getOrDefault(parts.get(0).node(), 0L)))
                .filter(usageInterval ->
                        !usageInterval.isWait() || !usageInterval.resources().isEmpty())
                .toList();
    }

    /** Returns this interval with the end time from a later record of the same interval. */
    public UsageInterval withEndOf(UsageInterval later) {
        return new UsageInterval(key, from, later.to, job, partition, sched, part, resources, strandedCpus);
    }
}
