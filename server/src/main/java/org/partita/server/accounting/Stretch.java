package org.partita.server.accounting;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.value.Resources;

/**
 * A run's time on one node, from its start or a resumption to its end or a suspension.
 *
 * @param resources the quantities that it keeps from others there
 */
public record Stretch(
        Key key,
        long from,
        @Nullable Long to,
        Job job,
        String partition,
        String sched,
        Placement.Part part,
        Resources resources) {
    /**
     * Tells it from all others.
     *
     * @param pausedSeconds the length of the run's suspensions before it
     */
    public record Key(long job, int run, long runStart, long pausedSeconds, String node) {}

    /** The stretches of a job that is running and not suspended. */
    static List<Stretch> of(Job job, String partition, long from, @Nullable Long to) {
        Run run = job.activeRun().orElseThrow();
        return Placement.byNode(run.placement().keptParts()).stream()
                .map(parts -> new Stretch(
                        new Key(
                                job.id(),
                                job.runCount(),
                                run.startedAt(),
                                run.pausedSeconds(),
                                parts.get(0).node()),
                        from,
                        to,
                        job,
                        partition,
                        run.sched(),
                        parts.get(0),
                        Placement.takenBy(parts)))
                .toList();
    }

    /** Itself, ending as a later record of it does. */
    public Stretch endingAs(Stretch later) {
        return new Stretch(key, from, later.to, job, partition, sched, part, resources);
    }
}
