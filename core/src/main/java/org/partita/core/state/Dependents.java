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
 * For each job, the live jobs that depend on it. Only {@link ClusterState} changes it.
 *
 * <p>A dependent's record is not rewritten for each dependency that is met, but when an eighth of those that it lists are, so all
 * its rewrites together are about eight times its first size. Until then the verdicts are only here, and a new server works them out
 * again from the records of the jobs that have ended.
 */
public final class Dependents {
    private record Edge(long dependent, Dependency dependency) {}

    private record Decision(Dependency.Verdict verdict, boolean byArray) {}

    private static final int LISTED_FOR_EACH_MET = 8;

    private final Map<Long, Set<Edge>> byOther = new HashMap<>();

    /** A verdict is kept here until the dependent has taken it in, since a job that has ended is gone from memory. */
    private final Map<Edge, Decision> decided = new HashMap<>();

    /** For each dependent that has a verdict here, how many more may be met before it is due. */
    private final Map<Long, Integer> untilDue = new HashMap<>();

    private final Set<Long> due = new LinkedHashSet<>();

    /** Those that wait for a job, as its own depend shows them. */
    public Stream<Dependency> of(long job) {
        return byOther.getOrDefault(job, Set.of()).stream()
                .filter(edge -> !decided.containsKey(edge))
                .map(edge -> new Dependency(edge.dependency().type().mirrored(), edge.dependent()));
    }

    public boolean haveNamed(long job) {
        return byOther.containsKey(job);
    }

    /** A job that has a verdict to take in. */
    public Optional<Long> nextDue() {
        return due.stream().findFirst();
    }

    /** A job's dependencies, without those that are met. */
    public Dependencies unmet(Job job) {
        return untilDue.containsKey(job.id())
                ? job.dependencies().only(each -> verdict(job.id(), each) != Dependency.Verdict.MET)
                : job.dependencies();
    }

    /** The jobs that history has to keep, since their dependents have yet to take their verdicts in. */
    public Stream<Long> deciders() {
        return decided.keySet().stream().map(edge -> edge.dependency().job());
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
            for (Edge edge : byOther.getOrDefault(id, Set.of())) {
                if (judge(edge, after)) {
                    count(edge, state);
                }
                if (after == null) {
                    // Its record is gone, so the verdict could not be worked out again.
                    due.add(edge.dependent());
                }
            }
        }
    }

    private void relink(long id, Set<Dependency> dropped, List<Dependency> present, ClusterState state) {
        untilDue.remove(id);
        boolean wasDue = due.remove(id);
        for (Dependency dependency : present) {
            Edge edge = new Edge(id, dependency);
            if (!dropped.remove(dependency)) {
                byOther.computeIfAbsent(dependency.job(), other -> new LinkedHashSet<>())
                        .add(edge);
                state.job(dependency.job()).ifPresent(other -> judge(edge, other));
            }
            if (decided.containsKey(edge)) {
                count(edge, state);
                if (wasDue) {
                    due.add(id);
                }
            }
        }
        for (Dependency dependency : dropped) {
            Edge edge = new Edge(id, dependency);
            decided.remove(edge);
            byOther.computeIfPresent(
                    dependency.job(), (other, edges) -> edges.remove(edge) && edges.isEmpty() ? null : edges);
        }
    }

    /** Returns whether that has decided it. */
    private boolean judge(Edge edge, @Nullable Job other) {
        Dependency.Verdict verdict = edge.dependency().verdictOn(other);
        return verdict != Dependency.Verdict.OPEN
                && decided.putIfAbsent(edge, new Decision(verdict, other != null && other.isArray())) == null;
    }

    /** Counts a verdict towards the next rewrite of its dependent. */
    private void count(Edge edge, ClusterState state) {
        long id = edge.dependent();
        int left = untilDue.compute(
                id, (same, before) -> before == null ? mayWait(state.job(id).orElseThrow()) : before - 1);
        if (left <= 0
                || edge.dependency().type() == Dependency.Type.RUNONE
                || verdict(id, edge.dependency()) == Dependency.Verdict.FAILED) {
            due.add(id);
        }
    }

    private static int mayWait(Job dependent) {
        long blocking = dependent.dependencies().named().stream()
                .filter(each -> each.type() != Dependency.Type.RUNONE)
                .count();
        return (int) ((blocking - 1) / LISTED_FOR_EACH_MET);
    }
}
