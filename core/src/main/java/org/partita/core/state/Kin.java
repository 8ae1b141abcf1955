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
 * The live members of each job: an array's subjobs, or a parent's children. A job ends only after its members. Only
 * {@link ClusterState} changes it.
 */
public final class Kin {
    private static final class Household {
        final NavigableSet<Long> live = new TreeSet<>();
        int active;
        int exiting;
    }

    private static final Household NONE = new Household();

    private final Map<Long, Household> byHead = new HashMap<>();
    private final Map<Long, Integer> parentsOnNodesByRoot = new HashMap<>();
    private final NavigableMap<Long, Job> yielding = new TreeMap<>();
    private final NavigableSet<Long> abandoned = new TreeSet<>();

    public Set<Long> membersOf(long job) {
        return Collections.unmodifiableSet(byHead.getOrDefault(job, NONE).live);
    }

    /** How many of them are on nodes. */
    public int activeIn(long job) {
        return byHead.getOrDefault(job, NONE).active;
    }

    public int exitingIn(long job) {
        return byHead.getOrDefault(job, NONE).exiting;
    }

    /** The jobs that gave their resources back in order to wait, and have yet to get them again. */
    public Collection<Job> yielding() {
        return Collections.unmodifiableCollection(yielding.values());
    }

    /** Whether a job is a descendant in a tree that has a parent on nodes, which holds them until its children are done. */
    public boolean keepsParentWaiting(Job job) {
        return job.lineage() != null && parentsOnNodesByRoot.containsKey(job.root());
    }

    /** A member that has to be deleted, since the job above it was deleted or requeued. */
    public Optional<Long> nextAbandoned() {
        return abandoned.isEmpty() ? Optional.empty() : Optional.of(abandoned.first());
    }

    void count(Job job, int sign) {
        if (job.members().parental() && job.activeRun().isPresent()) {
            parentsOnNodesByRoot.merge(job.root(), sign, Configuration::sumUnlessZero);
        }
        if (job.waitPhase() != Run.Wait.NONE) {
            yielding.compute(job.id(), (id, before) -> sign > 0 ? job : null);
        }
        job.head()
                .ifPresent(head -> byHead.compute(head, (id, known) -> {
                    Household members = known == null ? new Household() : known;
                    if (sign > 0) {
                        members.live.add(job.id());
                    } else {
                        members.live.remove(job.id());
                    }
                    members.active += job.activeRun().isPresent() ? sign : 0;
                    members.exiting += job.state() instanceof JobState.Exiting ? sign : 0;
                    return members.live.isEmpty() ? null : members;
                }));
    }

    /** Call this once the state has a job's new record. */
    void review(long id, @Nullable Job before, ClusterState state) {
        abandoned.remove(id);
        state.job(id).ifPresent(job -> {
            job.head().ifPresent(head -> state.job(head).ifPresent(above -> judge(above, job)));
            if (before == null || before.isDeleted() != job.isDeleted() || before.standingRun() != job.standingRun()) {
                membersOf(id).forEach(member -> judge(job, state.job(member).orElseThrow()));
            }
        });
    }

    private void judge(Job head, Job member) {
        if (!member.isDeleted() && (head.isDeleted() || member.isLeftOverFrom(head))) {
            abandoned.add(member.id());
        }
    }
}
