package org.partita.core.state;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;

/** For each job, the live jobs that depend on it. Only {@link ClusterState} changes it. */
public final class Dependents {
    private record Edge(long dependent, Dependency dependency) {}

    private record Decision(Dependency.Verdict verdict, boolean byArray) {}

    private final Map<Long, Set<Edge>> byOther = new HashMap<>();

    /** A verdict is kept here until the dependent has taken it in, since a job that has ended is gone from memory. */
    private final Map<Edge, Decision> decided = new LinkedHashMap<>();

    /** Those that wait for a job, as its own depend shows them. */
    public Stream<Dependency> of(long job) {
        return byOther.getOrDefault(job, Set.of()).stream()
                .map(edge -> new Dependency(edge.dependency().type().mirrored(), edge.dependent()));
    }

    public boolean haveNamed(long job) {
        return byOther.containsKey(job);
    }

    /** A job that has a verdict to take in. */
    public Optional<Long> nextDue() {
        return decided.isEmpty()
                ? Optional.empty()
                : Optional.of(decided.keySet().iterator().next().dependent());
    }

    public Dependency.Verdict verdict(long dependent, Dependency dependency) {
        Decision decision = decided.get(new Edge(dependent, dependency));
        return decision == null ? Dependency.Verdict.OPEN : decision.verdict();
    }

    /** The full id of the job that has decided a dependency. */
    public String decider(long dependent, Dependency dependency, String server) {
        return JobIds.format(
                dependency.job(),
                requireNonNull(decided.get(new Edge(dependent, dependency))).byArray(),
                server);
    }

    /** Takes in a job's new record, which is absent if it has been erased. */
    void replace(long id, @Nullable Job before, @Nullable Job after, ClusterState state) {
        boolean isLive = after != null && after.outcome().isEmpty();
        List<Dependency> old =
                before == null ? List.of() : before.dependencies().named();
        List<Dependency> present =
                after != null && isLive ? after.dependencies().named() : List.of();
        if (!old.equals(present)) {
            relink(id, new HashSet<>(old), present, state);
        }
        if (after == null || !isLive || (after.hasStarted() && (before == null || !before.hasStarted()))) {
            byOther.getOrDefault(id, Set.of()).forEach(edge -> judge(edge, after));
        }
    }

    private void relink(long id, Set<Dependency> dropped, List<Dependency> present, ClusterState state) {
        for (Dependency dependency : present) {
            if (!dropped.remove(dependency)) {
                Edge edge = new Edge(id, dependency);
                byOther.computeIfAbsent(dependency.job(), other -> new LinkedHashSet<>())
                        .add(edge);
                state.job(dependency.job()).ifPresent(other -> judge(edge, other));
            }
        }
        for (Dependency dependency : dropped) {
            Edge edge = new Edge(id, dependency);
            decided.remove(edge);
            byOther.computeIfPresent(
                    dependency.job(), (other, edges) -> edges.remove(edge) && edges.isEmpty() ? null : edges);
        }
    }

    private void judge(Edge edge, @Nullable Job other) {
        Dependency.Verdict verdict = edge.dependency().verdictOn(other);
        if (verdict != Dependency.Verdict.OPEN) {
            decided.putIfAbsent(edge, new Decision(verdict, other != null && other.isArray()));
        }
    }
}
