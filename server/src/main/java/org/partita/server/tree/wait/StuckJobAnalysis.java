package org.partita.server.tree.wait;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;

/**
 * Finds the stuck and the starved jobs for deadlock detection.
 *
 * <p>It walks the wait-for graph from every waiting job, and marks the jobs that can make progress by themselves. The
 * mark then spreads backwards to every job that needs a marked one. Jobs left unmarked are stuck. A job is starved if
 * it lacks only the memory that waiting jobs keep.
 */
final class StuckJobAnalysis {
    private final Set<Long> progressing = new HashSet<>();
    private final List<Job> needed = new ArrayList<>();
    private final List<Job> starved = new ArrayList<>();

    /** The function gives the reason why a job that waits for resources cannot start. */
    StuckJobAnalysis(WaitForGraph graph, Function<Job, Reason> reasons) {
        ClusterState view = graph.view();
        Map<Long, List<Long>> neededBy = new HashMap<>();
        Deque<Long> toVisit = new ArrayDeque<>();
        view.childIndex().waitingJobs().forEach(job -> toVisit.add(job.id()));
        Set<Long> seen = new HashSet<>(toVisit);
        while (!toVisit.isEmpty()) {
            long id = toVisit.pop();
            // A subjob that has not started is represented by its array.
            view.job(id).or(() -> view.job(JobIds.numberOf(id))).ifPresent(job -> {
                needed.add(job);
                if (progressesByItself(graph, job, reasons)) {
                    progressing.add(id);
                }
                graph.prerequisitesOf(job).forEach(other -> {
                    neededBy.computeIfAbsent(other, absent -> new ArrayList<>()).add(id);
                    if (seen.add(other)) {
                        toVisit.add(other);
                    }
                });
            });
        }
        toVisit.addAll(progressing);
        while (!toVisit.isEmpty()) {
            neededBy.getOrDefault(toVisit.pop(), List.of()).stream()
                    .filter(progressing::add)
                    .forEach(toVisit::add);
        }
    }

    boolean isStuck(Job job) {
        return !progressing.contains(job.id());
    }

    /** Returns the waiting jobs and all the jobs that they need, including their descendants. */
    List<Job> needed() {
        return needed;
    }

    List<Job> starved() {
        return starved;
    }

    private boolean progressesByItself(WaitForGraph graph, Job job, Function<Job, Reason> reasons) {
        if (job.needsScheduling()) {
            Reason reason = reasons.apply(job);
            if (reason.equals(ReasonCode.HELD_BY_WAITERS.reason())) {
                starved.add(job);
                return false;
            }
            return !(reason instanceof Reason.Never || reason instanceof Reason.ArrayFull);
        }
        if (job.waitPhase() == Run.WaitPhase.WAITING) {
            return graph.waitRegistry().awaitedBy(job.id()).isEmpty();
        }
        return !(job.state() instanceof JobState.Held || job.state() instanceof JobState.AwaitingChildren);
    }
}
