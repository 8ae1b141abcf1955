package org.partita.sched.timeline;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Every span on every node and pool. Running jobs stay on it from pass to pass; a pass adds the jobs that it starts and
 * its top jobs, and takes them off again. It is made anew when the configuration changes.
 */
public final class Timeline {
    private static final Comparator<Span> BY_END =
            Comparator.<Span>comparingLong(span -> span.window().until()).thenComparingLong(Span::job);

    private final Fleet fleet;
    private final Map<String, List<Pool>> poolsByQueue = new HashMap<>();
    private final List<Pool> serverPools;
    private final NavigableSet<Span> spans = new TreeSet<>(BY_END);
    private final Map<Long, Span> running = new HashMap<>();

    public Timeline(ClusterState state) {
        fleet = new Fleet(state);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        serverPools =
                Pool.of(state.catalog(), Reason.Level.SERVER, ofServer).stream().toList();
        state.queues().forEach(queue -> {
            Resources ofQueue = queue.settings().resources(Queue.RESOURCES_AVAILABLE);
            Optional<Pool> own = Pool.of(state.catalog(), Reason.Level.QUEUE, ofQueue);
            poolsByQueue.put(
                    queue.name(),
                    Stream.concat(own.stream(), serverPools.stream()).toList());
        });
        state.jobs().forEach(this::track);
    }

    public Fleet fleet() {
        return fleet;
    }

    /** The pools that a queue's jobs draw on: its own, then the server's. */
    public List<Pool> poolsOf(String queue) {
        return poolsByQueue.getOrDefault(queue, serverPools);
    }

    /** All spans, the first to end first. */
    public Collection<Span> byEnd() {
        return Collections.unmodifiableCollection(spans);
    }

    /** Adds a job's span if it is running. */
    public void track(Job job) {
        job.activeRun().ifPresent(run -> {
            Span span = spanOf(job, run);
            running.put(job.id(), span);
            add(span);
        });
    }

    public void untrack(long job) {
        Span span = running.remove(job);
        if (span != null) {
            remove(span);
        }
    }

    public void add(Span span) {
        spans.add(span);
        count(span, 1);
    }

    public void remove(Span span) {
        spans.remove(span);
        count(span, -1);
    }

    private void count(Span span, int sign) {
        span.claims().byTrack().forEach((track, amounts) -> track.count(span, amounts, sign));
        if (span.window().hasBegun()) {
            span.claims().berths().forEach(fleet::reindex);
        }
    }

    private Span spanOf(Job job, Run run) {
        Claims claims = new Claims();
        run.placement().parts().forEach(part -> fleet.claim(part, claims));
        poolsOf(job.queue()).forEach(pool -> claims.onPool(pool, run.pooled()));
        // A job that is being deleted is as good as past its walltime.
        Length length = job.state() instanceof JobState.Exiting ? new Length(0, true) : Length.of(job.request());
        return new Span(job.id(), Window.fromNowUntil(run.startedAt() + length.seconds()), length.known(), claims);
    }
}
