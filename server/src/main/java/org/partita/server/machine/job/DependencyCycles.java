package org.partita.server.machine.job;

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
 * Finds out whether a job's new dependencies close a cycle. A job starts after what it depends on, and ends after its own start and
 * the ends of its members. Every new edge of that graph touches the job, so a new cycle passes through its start or its end.
 *
 * <p>A search goes backwards and forwards from there, one edge each in turn, and stops when either way runs out. So a job that
 * is added to either end of a chain costs the same however long the chain is.
 */
final class DependencyCycles {
    /** The start or the end of a job. */
    private record Moment(long job, boolean isEnd) {
        static Moment awaitedBy(Dependency dependency) {
            return new Moment(dependency.job(), dependency.type() != Dependency.Type.AFTER);
        }
    }

    private final ClusterState state;
    private final Job job;

    /** The records that go before the state's: the job's, and those of the jobs that it makes wait. */
    private final Map<Long, Job> changed;

    private final Map<Moment, List<Moment>> changedSuccessors = new HashMap<>();
    private final boolean onlyItsParentWaits;
    private long edgesFollowed;

    DependencyCycles(ClusterState state, Job job, Map<Long, Job> others) {
        this.state = state;
        this.job = job;
        changed = new HashMap<>(others);
        changed.put(job.id(), job);
        changed.values()
                .forEach(each -> awaitedBy(each)
                        .forEach(awaited -> changedSuccessors
                                .computeIfAbsent(awaited, none -> new ArrayList<>())
                                .add(new Moment(each.id(), false))));
        onlyItsParentWaits = others.isEmpty() && !state.dependents().haveNamed(job.id());
    }

    boolean exist() {
        return isOnCycle(new Moment(job.id(), false)) || (changed.size() > 1 && isOnCycle(new Moment(job.id(), true)));
    }

    /** The work that it has done. */
    long edgesFollowed() {
        return edgesFollowed;
    }

    private boolean isOnCycle(Moment origin) {
        List<Search> ways = List.of(new Search(origin, this::before), new Search(origin, this::after));
        while (ways.stream().allMatch(Search::hasEdges)) {
            if (ways.stream().anyMatch(way -> way.follow().equals(origin))) {
                return true;
            }
        }
        return false;
    }

    private Stream<Moment> before(Moment moment) {
        if (!moment.isEnd()) {
            return find(moment.job())
                    .map(this::awaitedBy)
                    .orElseGet(Stream::empty)
                    .filter(this::mayFollowTheJob);
        }
        Stream<Long> members = Stream.concat(
                state.kin().membersOf(moment.job()).stream(),
                job.head().stream().filter(head -> head == moment.job()).mapToObj(head -> job.id()));
        return Stream.concat(
                Stream.of(new Moment(moment.job(), false)), members.map(member -> new Moment(member, true)));
    }

    private Stream<Moment> after(Moment moment) {
        Stream<Moment> ends = moment.isEnd()
                ? find(moment.job()).stream()
                        .flatMap(each -> each.head().stream().boxed())
                        .map(head -> new Moment(head, true))
                : Stream.of(new Moment(moment.job(), true));
        Stream<Moment> stored = state.dependents()
                .of(moment.job())
                .filter(waiter -> waiter.type().isBefore()
                        && moment.isEnd() == (waiter.type() != Dependency.Type.BEFORE)
                        && !changed.containsKey(waiter.job()))
                .map(waiter -> new Moment(waiter.job(), false));
        return Stream.concat(
                Stream.concat(ends.toList().stream(), stored),
                changedSuccessors.getOrDefault(moment, List.of()).stream());
    }

    /** A sibling comes before their parent's end, so it cannot also come after. This spares a chain inside a tree that others wait for. */
    private boolean mayFollowTheJob(Moment moment) {
        return !onlyItsParentWaits
                || moment.job() == job.id()
                || state.job(moment.job())
                        .filter(other -> other.head().equals(job.head()))
                        .isEmpty();
    }

    private Stream<Moment> awaitedBy(Job waiter) {
        return waiter.dependencies().named().stream()
                .filter(each -> each.type() != Dependency.Type.RUNONE)
                .map(Moment::awaitedBy);
    }

    private Optional<Job> find(long id) {
        return Optional.ofNullable(changed.get(id)).or(() -> state.job(id));
    }

    /** Breadth first, and lazy, since one job may have 100,000 edges. */
    private final class Search {
        private final Function<Moment, Stream<Moment>> neighbours;
        private final Set<Moment> seen = new HashSet<>();
        private final Deque<Moment> toVisit = new ArrayDeque<>();
        private Iterator<Moment> edges;

        Search(Moment origin, Function<Moment, Stream<Moment>> neighbours) {
            this.neighbours = neighbours;
            edges = neighbours.apply(origin).iterator();
        }

        boolean hasEdges() {
            while (!edges.hasNext() && !toVisit.isEmpty()) {
                edges = neighbours.apply(toVisit.remove()).iterator();
            }
            return edges.hasNext();
        }

        Moment follow() {
            edgesFollowed++;
            Moment next = edges.next();
            if (seen.add(next)) {
                toVisit.add(next);
            }
            return next;
        }
    }
}
