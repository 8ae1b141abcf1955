package org.partita.core.state;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;

/**
 * An index of each job's live children, which for an array are its subjobs. A job finishes only after them. Only
 * {@link ClusterState} changes it.
 */
public final class ChildIndex {
    private static final class Children {
        final NavigableSet<Long> live = new TreeSet<>();
        int active;
        int exiting;
    }

    private static final Children NONE = new Children();

    private final Map<Long, Children> byParent = new HashMap<>();
    private final Map<Long, Integer> parentsOnNodesByRoot = new HashMap<>();
    private final NavigableMap<Long, Job> waitingJobs = new TreeMap<>();
    private final NavigableSet<Long> abandoned = new TreeSet<>();

    public Set<Long> childrenOf(long job) {
        return Collections.unmodifiableSet(byParent.getOrDefault(job, NONE).live);
    }

    /** How many of a job's children or subjobs are on nodes. */
    public int activeCount(long job) {
        return byParent.getOrDefault(job, NONE).active;
    }

    public int exitingCount(long job) {
        return byParent.getOrDefault(job, NONE).exiting;
    }

    /** The jobs that released their resources in order to wait for other jobs, and have yet to get them back. */
    public Collection<Job> waitingJobs() {
        return Collections.unmodifiableCollection(waitingJobs.values());
    }

    /**
     * Whether a job is a descendant in a tree in which some parent is on nodes, and occupies them until its children
     * are done.
     */
    public boolean keepsParentWaiting(Job job) {
        return job.lineage() != null && parentsOnNodesByRoot.containsKey(job.rootId());
    }

    /** A child or subjob that has to be deleted, because its parent or array was deleted or requeued. */
    public Optional<Long> nextAbandoned() {
        return abandoned.isEmpty() ? Optional.empty() : Optional.of(abandoned.first());
    }

    void count(Job job, int sign) {
        if (job.members().parental() && job.activeRun().isPresent()) {
            parentsOnNodesByRoot.merge(job.rootId(), sign, ClusterConfig::sumUnlessZero);
        }
        if (job.waitPhase() != Run.WaitPhase.NONE) {
            waitingJobs.compute(job.id(), (id, before) -> sign > 0 ? job : null);
        }
        job.parentOrArrayId()
                .ifPresent(parent -> byParent.compute(parent, (id, known) -> {
                    Children children = known == null ? new Children() : known;
                    if (sign > 0) {
                        children.live.add(job.id());
                    } else {
                        children.live.remove(job.id());
                    }
                    children.active += job.activeRun().isPresent() ? sign : 0;
                    children.exiting += job.state() instanceof JobState.Exiting ? sign : 0;
                    return children.live.isEmpty() ? null : children;
                }));
    }

    /** Call this once the state has a job's new record. */
    void updateAbandoned(long id, @Nullable Job before, ClusterState state) {
        abandoned.remove(id);
        state.job(id).ifPresent(job -> {
            job.parentOrArrayId()
                    .ifPresent(parent -> state.job(parent).ifPresent(above -> markIfAbandoned(above, job)));
            if (before == null
                    || before.isDeleted() != job.isDeleted()
                    || before.validRunNumber() != job.validRunNumber()) {
                childrenOf(id)
                        .forEach(child -> markIfAbandoned(job, state.job(child).orElseThrow()));
            }
        });
    }

    private void markIfAbandoned(Job parent, Job child) {
        if (!child.isDeleted() && (parent.isDeleted() || child.isFromAbandonedRunOf(parent))) {
            abandoned.add(child.id());
        }
    }
}
