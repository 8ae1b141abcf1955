package org.partita.server.job.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;

/**
 * Detects whether a job's new dependencies would form a cycle.
 *
 * <p>The graph has two vertices for each job, its start and its end. A job starts after what it depends on, and ends
 * after its own start and after the ends of its subjobs or children. Every new edge touches the changed job, so a new
 * cycle must pass through that job's start or end.
 *
 * <p>Two breadth-first searches leave that vertex, one backwards and one forwards, and follow one edge each in turn.
 * There is a cycle if either returns to the vertex, and none if either runs out of edges. Adding a job to either end of
 * a chain therefore costs the same however long the chain is.
 */
final class DependencyCycleDetector {
    /** The start or the end of a job. */
    private record Vertex(long job, boolean isEnd) {
        static Vertex awaitedBy(Dependency dependency) {
            return new Vertex(dependency.job(), dependency.type() != Dependency.Type.AFTER);
        }
    }

    private final ClusterState state;
    private final Job job;

    /** The records that override those in the state: the job's own, and those of the jobs that it makes wait. */
    private final Map<Long, Job> changed;

    private final Map<Vertex, List<Vertex>> changedSuccessors = new HashMap<>();
    private final boolean onlyItsParentWaits;
    private long edgesFollowed;

    DependencyCycleDetector(ClusterState state, Job job, Map<Long, Job> others) {
        this.state = state;
        this.job = job;
        changed = new HashMap<>(others);
        changed.put(job.id(), job);
        changed.values()
                .forEach(each -> awaitedBy(each)
                        .forEach(awaited -> changedSuccessors
                                .computeIfAbsent(awaited, none -> new ArrayList<>())
                                .add(new Vertex(each.id(), false))));
        onlyItsParentWaits = others.isEmpty() && !state.dependents().hasDependents(job.id());
    }

    boolean hasCycle() {
        return isOnCycle(new Vertex(job.id(), false)) || (changed.size() > 1 && isOnCycle(new Vertex(job.id(), true)));
    }

    /** Returns the number of edges followed so far, as a measure of the search's cost. */
    long edgesFollowed() {
        return edgesFollowed;
    }

    private boolean isOnCycle(Vertex origin) {
        List<Search> searches = List.of(new Search(origin, this::predecessors), new Search(origin, this::successors));
        while (searches.stream().allMatch(Search::hasEdges)) {
            if (searches.stream().anyMatch(search -> search.followNextEdge().equals(origin))) {
                return true;
            }
        }
        return false;
    }

    private Stream<Vertex> predecessors(Vertex vertex) {
        if (!vertex.isEnd()) {
            return find(vertex.job())
                    .map(this::awaitedBy)
                    .orElseGet(Stream::empty)
                    .filter(this::canBeReachedFromJob);
        }
        Stream<Long> members = Stream.concat(
                state.childIndex().childrenOf(vertex.job()).stream(),
                job.parentOrArrayId().stream()
                        .filter(parent -> parent == vertex.job())
                        .mapToObj(parent -> job.id()));
        return Stream.concat(
                Stream.of(new Vertex(vertex.job(), false)), members.map(member -> new Vertex(member, true)));
    }

    private Stream<Vertex> successors(Vertex vertex) {
        Stream<Vertex> ends = vertex.isEnd()
                ? find(vertex.job()).stream()
                        .flatMap(each -> each.parentOrArrayId().stream().boxed())
                        .map(parent -> new Vertex(parent, true))
                : Stream.of(new Vertex(vertex.job(), true));
        Stream<Vertex> stored = state.dependents()
                .dependentsOf(vertex.job())
                .filter(waiter -> waiter.type().isBefore()
                        && vertex.isEnd() == (waiter.type() != Dependency.Type.BEFORE)
                        && !changed.containsKey(waiter.job()))
                .map(waiter -> new Vertex(waiter.job(), false));
        return Stream.concat(
                Stream.concat(ends.toList().stream(), stored),
                changedSuccessors.getOrDefault(vertex, List.of()).stream());
    }

    /**
     * Prunes the backward search. If only its parent waits for the job, no sibling can come after it, because a sibling
     * ends before the parent does. This avoids walking a chain inside a tree that other jobs wait for.
     */
    private boolean canBeReachedFromJob(Vertex vertex) {
        return !onlyItsParentWaits
                || vertex.job() == job.id()
                || state.job(vertex.job())
                        .filter(other -> other.parentOrArrayId().equals(job.parentOrArrayId()))
                        .isEmpty();
    }

    private Stream<Vertex> awaitedBy(Job waiter) {
        return waiter.dependencies().named().stream()
                .filter(each -> each.type() != Dependency.Type.RUNONE)
                .map(Vertex::awaitedBy);
    }

    private Optional<Job> find(long id) {
        return Optional.ofNullable(changed.get(id)).or(() -> state.job(id));
    }

    /** A breadth-first search that reads edges lazily, because one job may have 100,000 of them. */
    private final class Search {
        private final Function<Vertex, Stream<Vertex>> neighbours;
        private final Set<Vertex> seen = new HashSet<>();
        private final Deque<Vertex> toVisit = new ArrayDeque<>();
        private Iterator<Vertex> edges;

        Search(Vertex origin, Function<Vertex, Stream<Vertex>> neighbours) {
            this.neighbours = neighbours;
            edges = neighbours.apply(origin).iterator();
        }

        boolean hasEdges() {
            while (!edges.hasNext() && !toVisit.isEmpty()) {
                edges = neighbours.apply(toVisit.remove()).iterator();
            }
            return edges.hasNext();
        }

        Vertex followNextEdge() {
            edgesFollowed++;
            Vertex next = edges.next();
            if (seen.add(next)) {
                toVisit.add(next);
            }
            return next;
        }
    }
}
