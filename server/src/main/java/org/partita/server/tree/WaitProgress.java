package org.partita.server.tree;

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
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.limit.Holder;
import org.partita.core.state.ClusterState;

/** Whether anything that a job waits for, directly or through others, is running or free to start. It remembers what it finds. */
final class WaitProgress {
    private final Needs needs;
    private final ClusterState state;
    private final Function<Job, Reason> reasons;
    private final Map<Long, Boolean> known = new HashMap<>();
    private final Map<Holder, Boolean> hasRunningJobs = new HashMap<>();
    private long jobsSeen;

    /** The function says why a job that waits for room does. */
    WaitProgress(Needs needs, Function<Job, Reason> reasons) {
        this.needs = needs;
        this.reasons = reasons;
        state = needs.view();
    }

    boolean isPossibleFor(Job waiter) {
        Set<Long> seen = new HashSet<>();
        Deque<Long> toVisit = new ArrayDeque<>(ReportJams.isReported(waiter) ? List.of() : awaitedBy(waiter));
        while (!toVisit.isEmpty()) {
            long id = toVisit.pop();
            if (!seen.add(id) || !known.getOrDefault(id, true)) {
                continue;
            }
            jobsSeen++;
            // A subjob that has yet to start fares as its array does. A job that is gone has just ended.
            Job job = state.job(id)
                    .or(() -> state.jobOrSubjob(id).flatMap(subjob -> state.job(JobIds.numberOf(id))))
                    .orElse(null);
            if (job == null || known.containsKey(id) || getsOnByItself(job)) {
                known.put(waiter.id(), true);
                return true;
            }
            toVisit.addAll(awaitedBy(job));
        }
        seen.forEach(id -> known.put(id, false));
        known.put(waiter.id(), false);
        return false;
    }

    long jobsSeen() {
        return jobsSeen;
    }

    /** A waiter that is between two requests is taken to wait for its children. */
    private Collection<Long> awaitedBy(Job job) {
        Set<Long> members = state.kin().membersOf(job.id());
        if (job.waitPhase() == Run.Wait.WAITING) {
            return needs.waits()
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

    private boolean getsOnByItself(Job job) {
        if (job.state() instanceof JobState.Queued) {
            return !isLasting(job, reasons.apply(job));
        }
        return job.activeRun().isPresent() && (!job.isSuspended() || job.awaitsRoom());
    }

    /** Whether the end of other jobs would not let it start. A scheduler that is down or turned off is no user's doing. */
    private boolean isLasting(Job job, Reason reason) {
        if (reason instanceof Reason.OverLimit over) {
            return over.quota().takenBy(job.next()) > over.quota().mostAmount();
        }
        if (reason instanceof Reason.OverBudget over) {
            return over.cost() > over.allowance()
                    || !hasRunningJobs.computeIfAbsent(
                            over.holder(),
                            holder -> state.activeJobs().stream()
                                    .anyMatch(other -> !other.isSuspended()
                                            && Holder.allOf(other).stream()
                                                    .map(state.budgets()::payer)
                                                    .anyMatch(holder::equals)));
        }
        if (reason instanceof Reason.Unrouted) {
            return !state.queueOf(job).isStarted();
        }
        return reason instanceof Reason.Never
                || reason instanceof Reason.ArrayFull
                || reason instanceof Reason.NoNodes
                || reason instanceof Reason.NoScheduler
                || reason instanceof Reason.BelowThreshold
                || reason.equals(Obstacle.QUEUE_STOPPED.reason());
    }
}
