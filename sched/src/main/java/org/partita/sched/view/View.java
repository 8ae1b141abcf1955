package org.partita.sched.view;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.sched.explain.Prospects;
import org.partita.sched.timeline.Timeline;

/**
 * What one scheduler knows. A change to a job or to a node's state updates the indexes in place; any other change drops
 * them, and the next pass builds them again. It belongs to one thread.
 */
public final class View {
    /**
     * What a pass works on.
     *
     * @param lines the classes of queued jobs that this scheduler serves
     */
    public record Board(Timeline timeline, Prospects prospects, List<Line> lines) {}

    /** How many demands of jobs that have gone may be kept for their like to come, beyond one for each line. */
    private static final int SPARE_DEMANDS = 1000;

    private final String schedName;
    private final ClusterState state = new ClusterState();
    private final Backlog backlog = new Backlog();
    private @Nullable Timeline timeline;
    private @Nullable Asks asks;

    public View(String schedName) {
        this.schedName = schedName;
    }

    /** For reading only: every change goes through {@link #apply}. */
    public ClusterState state() {
        return state;
    }

    public Optional<Sched> sched() {
        return state.sched(schedName);
    }

    public void apply(Change change) {
        state.apply(change);
        if (change instanceof Change.PutJob put) {
            untrack(put.job().id());
            track(put.job());
        } else if (change instanceof Change.RemoveJob remove) {
            untrack(remove.id());
        } else if (!followsInPlace(change)) {
            timeline = null;
            asks = null;
        }
    }

    public Board board() {
        if (timeline == null) {
            timeline = new Timeline(state);
        }
        if (asks == null || asks.demandsKept() > 2L * backlog.lines().size() + SPARE_DEMANDS) {
            asks = new Asks(state, sched().map(Sched::partitions).orElse(List.of()), timeline);
            backlog.lines().forEach(Line::forgetAsk);
        }
        Function<Job, Optional<Ask>> askOf = asks::of;
        return new Board(
                timeline,
                asks.prospects(),
                backlog.lines().stream().filter(line -> line.prepare(askOf)).toList());
    }

    private boolean followsInPlace(Change change) {
        return timeline != null
                && change instanceof Change.Put put
                && put.object() instanceof Node node
                && timeline.fleet().follow(node);
    }

    private void track(Job job) {
        backlog.track(job);
        if (timeline != null) {
            timeline.track(job);
        }
    }

    private void untrack(long job) {
        backlog.untrack(job);
        if (timeline != null) {
            timeline.untrack(job);
        }
    }
}
