package org.partita.server.tree.wait;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;

/** The graph of which jobs must make progress before another can finish. */
record WaitForGraph(ClusterState view, WaitRegistry waitRegistry) {
    /** Returns the job's subjobs or children, its dependencies, and the jobs that it waits for. */
    Stream<Long> prerequisitesOf(Job job) {
        Stream<Long> depended = job.dependencies().named().stream()
                .filter(each -> each.type() != Dependency.Type.RUNONE && each.type() != Dependency.Type.AFTER)
                .map(Dependency::job);
        return Stream.of(
                        view.childIndex().childrenOf(job.id()).stream(),
                        depended,
                        waitRegistry.awaitedBy(job.id()).orElse(List.of()).stream())
                .flatMap(ids -> ids);
    }

    /** Whether any of the given jobs is the goal, or needs it directly or indirectly. */
    boolean canReach(List<Long> from, long goal) {
        Set<Long> seen = new HashSet<>(from);
        Deque<Long> toVisit = new ArrayDeque<>(seen);
        while (!toVisit.isEmpty() && !seen.contains(goal)) {
            view.job(toVisit.pop())
                    .ifPresent(job -> prerequisitesOf(job).filter(seen::add).forEach(toVisit::add));
        }
        return seen.contains(goal);
    }
}
