package org.partita.server.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;

/** Which of the jobs that waiting jobs need cannot get on by themselves, and which of those lack only the waiters' memory. */
final class Standstill {
    private final Set<Long> moving = new HashSet<>();
    private final List<Job> needed = new ArrayList<>();
    private final List<Job> starved = new ArrayList<>();

    /** The function says why a job that waits for room does. */
    Standstill(Needs needs, Function<Job, Reason> reasons) {
        ClusterState view = needs.view();
        Map<Long, List<Long>> neededBy = new HashMap<>();
        Deque<Long> toVisit = new ArrayDeque<>();
        view.kin().yielding().forEach(job -> toVisit.add(job.id()));
        Set<Long> seen = new HashSet<>(toVisit);
        while (!toVisit.isEmpty()) {
            long id = toVisit.pop();
            // A subjob that has yet to start fares as its array does.
            view.job(id).or(() -> view.job(JobIds.numberOf(id))).ifPresent(job -> {
                needed.add(job);
                if (movesByItself(needs, job, reasons)) {
                    moving.add(id);
                }
                needs.of(job).forEach(other -> {
                    neededBy.computeIfAbsent(other, absent -> new ArrayList<>()).add(id);
                    if (seen.add(other)) {
                        toVisit.add(other);
                    }
                });
            });
        }
        toVisit.addAll(moving);
        while (!toVisit.isEmpty()) {
            neededBy.getOrDefault(toVisit.pop(), List.of()).stream()
                    .filter(moving::add)
                    .forEach(toVisit::add);
        }
    }

    boolean isStuck(Job job) {
        return !moving.contains(job.id());
    }

    /** The waiting jobs, and all that they need, which includes their descendants. */
    List<Job> needed() {
        return needed;
    }

    List<Job> starved() {
        return starved;
    }

    private boolean movesByItself(Needs needs, Job job, Function<Job, Reason> reasons) {
        if (job.awaitsRoom()) {
            Reason reason = reasons.apply(job);
            if (reason.equals(Obstacle.HELD_BY_WAITERS.reason())) {
                starved.add(job);
                return false;
            }
            return !(reason instanceof Reason.Never || reason instanceof Reason.ArrayFull);
        }
        if (job.waitPhase() == Run.Wait.WAITING) {
            return needs.waits().awaitedBy(job.id()).isEmpty();
        }
        return !(job.state() instanceof JobState.Held || job.state() instanceof JobState.Begun);
    }
}
