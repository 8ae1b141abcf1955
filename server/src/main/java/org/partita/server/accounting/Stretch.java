package org.partita.server.accounting;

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
 * A run's time on one node, from its start or a resumption to its end or a suspension. Each of its waits for other jobs is one too.
 *
 * @param resources the quantities that it keeps from others there
 * @param strandedCpus the further CPUs whose share of the memory it takes
 */
public record Stretch(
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

    /** The waitStart of the stretches that a job is in; none if it pays for nothing at present. */
    static OptionalLong phaseOf(@Nullable Job job) {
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

    /** The stretches that a job is in. A wait has none on a node where it keeps nothing. */
    static List<Stretch> of(ClusterState state, Job job, String partition, long from, @Nullable Long to) {
        OptionalLong phase = phaseOf(job);
        return phase.isEmpty() ? List.of() : inPhase(state, job, partition, phase.getAsLong(), from, to);
    }

    /** The last stretches in which a job ran, with a new end. */
    static List<Stretch> lastRunning(ClusterState state, Job job, String partition, long end) {
        return inPhase(state, job, partition, RUNNING, end, end);
    }

    /** The further running time that an ended run pays for since it computed while it waited. It ends with the last wait. */
    static List<Stretch> computedInWaits(ClusterState state, EndedRun ended) {
        Run run = ended.run();
        WaitMeter waits = run.waits();
        long seconds = run.secondsComputedInWaits(ended.outcome().finishedAt(), ended.cpuSeconds());
        if (waits == null || seconds == 0) {
            return List.of();
        }
        long from = Math.max(run.startedAt(), waits.countedUntil(ended.outcome().finishedAt()) - seconds);
        return inPhase(state, ended.job(), ended.partition(), COMPUTED_IN_WAITS, from, from + seconds);
    }

    private static List<Stretch> inPhase(
            ClusterState state, Job job, String partition, long waitStart, long from, @Nullable Long to) {
        Run run = job.activeRun().orElseThrow();
        boolean isWait = waitStart > RUNNING;
        Map<String, Long> stranded =
                ChargeRule.strandedByNode(state, isWait || !run.isSuspended() ? run : run.resumed(from));
        return Placement.byNode(isWait ? run.heldParts() : run.placement().keptParts()).stream()
                .map(parts -> new Stretch(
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
                .filter(stretch -> !stretch.isWait() || !stretch.resources().isEmpty())
                .toList();
    }

    /** Itself, ending as a later record of it does. */
    public Stretch endingAs(Stretch later) {
        return new Stretch(key, from, later.to, job, partition, sched, part, resources, strandedCpus);
    }
}
