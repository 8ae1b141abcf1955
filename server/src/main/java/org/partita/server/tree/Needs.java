package org.partita.server.tree;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;

/** Which jobs must get on before another can finish. */
record Needs(ClusterState view, Waits waits) {
    /** Its members, what it depends on, and what it waits for. */
    Stream<Long> of(Job job) {
        Stream<Long> depended = job.dependencies().named().stream()
                .filter(each -> each.type() != Dependency.Type.RUNONE && each.type() != Dependency.Type.AFTER)
                .map(Dependency::job);
        return Stream.of(
                        view.kin().membersOf(job.id()).stream(),
                        depended,
                        waits.awaitedBy(job.id()).orElse(List.of()).stream())
                .flatMap(ids -> ids);
    }

    /** Whether any of some jobs is, or needs, a given one. */
    boolean reach(List<Long> from, long goal) {
        Set<Long> seen = new HashSet<>(from);
        Deque<Long> toVisit = new ArrayDeque<>(seen);
        while (!toVisit.isEmpty() && !seen.contains(goal)) {
            view.job(toVisit.pop()).ifPresent(job -> of(job).filter(seen::add).forEach(toVisit::add));
        }
        return seen.contains(goal);
    }
}
