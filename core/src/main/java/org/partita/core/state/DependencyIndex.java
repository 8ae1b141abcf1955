package org.partita.core.state;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;

/**
 * An index from each job to the live jobs that depend on it. Only {@link ClusterState} changes it.
 *
 * <p>A dependent's record is not rewritten for each dependency that is met, but only when an eighth of those that it
 * lists are, so all its rewrites together are about eight times its first size. Until then the resolutions are kept
 * only here, and a new server recomputes them from the records of the jobs that have ended.
 */
public final class DependencyIndex {
    private record Edge(long dependent, Dependency dependency) {}

    private record Decision(Dependency.Resolution resolution, boolean byArray) {}

    private static final int REWRITE_DIVISOR = 8;

    private final Map<Long, Set<Edge>> edgesByPrerequisite = new HashMap<>();

    /**
     * A resolution is kept here until the dependent's record reflects it, since a job that has ended is gone from
     * memory.
     */
    private final Map<Edge, Decision> decided = new HashMap<>();

    /**
     * For each dependent that has a resolution here, how many more dependencies may be met before its record is
     * rewritten.
     */
    private final Map<Long, Integer> remainingBeforeRewrite = new HashMap<>();

    private final Set<Long> dueForRewrite = new LinkedHashSet<>();

    /** The jobs that wait for a job, as its own depend attribute shows them. */
    public Stream<Dependency> dependentsOf(long job) {
        return edgesByPrerequisite.getOrDefault(job, Set.of()).stream()
                .filter(edge -> !decided.containsKey(edge))
                .map(edge -> new Dependency(edge.dependency().type().mirrored(), edge.dependent()));
    }

    public boolean hasDependents(long job) {
        return edgesByPrerequisite.containsKey(job);
    }

    /** A job whose record is due to be rewritten with its resolved dependencies. */
    public Optional<Long> nextDueForRewrite() {
        return dueForRewrite.stream().findFirst();
    }

    /** A job's dependencies, without those that are met. */
    public Dependencies unmet(Job job) {
        return remainingBeforeRewrite.containsKey(job.id())
                ? job.dependencies().only(each -> resolutionOf(job.id(), each) != Dependency.Resolution.MET)
                : job.dependencies();
    }

    /** The jobs that history has to keep, because their dependents' records do not reflect their outcomes yet. */
    public Stream<Long> decidingJobs() {
        return decided.keySet().stream().map(edge -> edge.dependency().job());
    }

    public Dependency.Resolution resolutionOf(long dependent, Dependency dependency) {
        Decision decision = decided.get(new Edge(dependent, dependency));
        return decision == null ? Dependency.Resolution.OPEN : decision.resolution();
    }

    /** The full id of the job that has decided a dependency. */
    public String decidingJobId(long dependent, Dependency dependency, String server) {
        return JobIds.format(
                dependency.job(),
                requireNonNull(decided.get(new Edge(dependent, dependency))).byArray(),
                server);
    }

    /** Updates the index for a job's new record, which is null if the job has been purged. */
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
            for (Edge edge : edgesByPrerequisite.getOrDefault(id, Set.of())) {
                if (tryResolve(edge, after)) {
                    countTowardsRewrite(edge, state);
                }
                if (after == null) {
                    // The purged job's record is gone, so the resolution could not be recomputed after a restart.
                    dueForRewrite.add(edge.dependent());
                }
            }
        }
    }

    private void relink(long id, Set<Dependency> dropped, List<Dependency> present, ClusterState state) {
        remainingBeforeRewrite.remove(id);
        boolean wasDue = dueForRewrite.remove(id);
        for (Dependency dependency : present) {
            Edge edge = new Edge(id, dependency);
            if (!dropped.remove(dependency)) {
                edgesByPrerequisite
                        .computeIfAbsent(dependency.job(), other -> new LinkedHashSet<>())
                        .add(edge);
                state.job(dependency.job()).ifPresent(other -> tryResolve(edge, other));
            }
            if (decided.containsKey(edge)) {
                countTowardsRewrite(edge, state);
                if (wasDue) {
                    dueForRewrite.add(id);
                }
            }
        }
        for (Dependency dependency : dropped) {
            Edge edge = new Edge(id, dependency);
            decided.remove(edge);
            edgesByPrerequisite.computeIfPresent(
                    dependency.job(), (other, edges) -> edges.remove(edge) && edges.isEmpty() ? null : edges);
        }
    }

    /** Returns whether the other job's state has newly resolved the dependency. */
    private boolean tryResolve(Edge edge, @Nullable Job other) {
        Dependency.Resolution resolution = edge.dependency().resolveAgainst(other);
        return resolution != Dependency.Resolution.OPEN
                && decided.putIfAbsent(edge, new Decision(resolution, other != null && other.isArray())) == null;
    }

    /** Counts a resolution towards the next rewrite of its dependent. */
    private void countTowardsRewrite(Edge edge, ClusterState state) {
        long id = edge.dependent();
        int left = remainingBeforeRewrite.compute(
                id,
                (same, before) -> before == null ? deferrableCount(state.job(id).orElseThrow()) : before - 1);
        if (left <= 0
                || edge.dependency().type() == Dependency.Type.RUNONE
                || resolutionOf(id, edge.dependency()) == Dependency.Resolution.FAILED) {
            dueForRewrite.add(id);
        }
    }

    private static int deferrableCount(Job dependent) {
        long blocking = dependent.dependencies().named().stream()
                .filter(each -> each.type() != Dependency.Type.RUNONE)
                .count();
        return (int) ((blocking - 1) / REWRITE_DIVISOR);
    }
}
