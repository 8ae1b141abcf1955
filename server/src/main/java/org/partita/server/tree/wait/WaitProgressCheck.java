package org.partita.server.tree.wait;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitEntity;
import org.partita.core.state.ClusterState;

/**
 * Checks whether anything that a job waits for, directly or through other jobs, is running or free to start. It caches
 * its results.
 */
final class WaitProgressCheck {
    private final WaitForGraph graph;
    private final ClusterState state;
    private final Function<Job, Reason> reasons;
    private final Map<Long, Boolean> cache = new HashMap<>();
    private final Map<LimitEntity, Boolean> hasRunningJobs = new HashMap<>();
    private long jobsSeen;

    /** The function gives the reason why a job that waits for resources cannot start. */
    WaitProgressCheck(WaitForGraph graph, Function<Job, Reason> reasons) {
        this.graph = graph;
        this.reasons = reasons;
        state = graph.view();
    }

    boolean canProgress(Job waiter) {
        Set<Long> seen = new HashSet<>();
        Deque<Long> toVisit = new ArrayDeque<>(waiter.isReportedDeadlocked() ? List.of() : awaitedBy(waiter));
        while (!toVisit.isEmpty()) {
            long id = toVisit.pop();
            if (!seen.add(id) || !cache.getOrDefault(id, true)) {
                continue;
            }
            jobsSeen++;
            // A subjob that has not started is represented by its array. A job that is missing has just ended.
            Job job = state.job(id)
                    .or(() -> state.jobOrSubjob(id).flatMap(subjob -> state.job(JobIds.numberOf(id))))
                    .orElse(null);
            if (job == null || cache.containsKey(id) || progressesByItself(job)) {
                cache.put(waiter.id(), true);
                return true;
            }
            toVisit.addAll(awaitedBy(job));
        }
        seen.forEach(id -> cache.put(id, false));
        cache.put(waiter.id(), false);
        return false;
    }

    long jobsSeen() {
        return jobsSeen;
    }

    /** A waiting job that is between two requests is assumed to wait for its children. */
    private Collection<Long> awaitedBy(Job job) {
        Set<Long> members = state.childIndex().childrenOf(job.id());
        if (job.waitPhase() == Run.WaitPhase.WAITING) {
            return graph.waitRegistry()
                    .awaitedBy(job.id())
                    .<Collection<Long>>map(ids -> ids)
                    .orElse(members);
        }
        Stream<Long> depended = job.holds().isEmpty()
                ? job.dependencies().named().stream()
                        .filter(each -> each.type() != Dependency.Type.RUNONE)
                        .map(Dependency::job)
                : Stream.empty();
        return Stream.concat(members.stream(), depended).toList();
    }

    private boolean progressesByItself(Job job) {
        if (job.state() instanceof JobState.Queued) {
            return !isBlockedIndefinitely(job, reasons.apply(job));
        }
        return job.activeRun().isPresent() && (!job.isSuspended() || job.needsScheduling());
    }

    /**
     * Whether the job could not start even after other jobs end. A scheduler that is down or turned off does not count,
     * because the user did not cause that.
     */
    private boolean isBlockedIndefinitely(Job job, Reason reason) {
        if (reason instanceof Reason.OverLimit over) {
            return over.quota().takenBy(job.nextToStart()) > over.quota().maxAmount();
        }
        if (reason instanceof Reason.OverBudget over) {
            return over.cost() > over.allowance()
                    || !hasRunningJobs.computeIfAbsent(
                            over.holder(),
                            limitEntity -> state.activeJobs().stream()
                                    .anyMatch(other -> !other.isSuspended()
                                            && LimitEntity.allOf(other).stream()
                                                    .map(state.budgets()::payer)
                                                    .anyMatch(limitEntity::equals)));
        }
        if (reason instanceof Reason.Unrouted) {
            return !state.queueOf(job).isStarted();
        }
        return reason instanceof Reason.Never
                || reason instanceof Reason.ArrayFull
                || reason instanceof Reason.NoNodes
                || reason instanceof Reason.NoScheduler
                || reason instanceof Reason.BelowThreshold
                || reason.equals(ReasonCode.QUEUE_STOPPED.reason());
    }
}
