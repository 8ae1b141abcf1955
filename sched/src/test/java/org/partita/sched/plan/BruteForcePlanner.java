package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.rule.StartCheck;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.MutableClusterState;

/**
 * The brute-force reference. It shares no code with the planner: it builds the server's state as it would be at each
 * moment that matters, and asks the server's own check about every possible choice of nodes.
 */
final class BruteForcePlanner {
    /** A time earlier than any other, at which every running job still holds its resources. */
    static final long NOW = Long.MIN_VALUE;

    static final long FIVE_YEARS = 5 * 365 * 86_400L;

    private record Allocation(Job running, long from, long until) {}

    private final List<Change> configuration;
    private final List<String> nodes;
    private final long now;
    private final List<Allocation> allocations = new ArrayList<>();
    private final Map<Long, MutableClusterState> statesByTime = new HashMap<>();

    BruteForcePlanner(ClusterState state, long now) {
        this.now = now;
        configuration =
                state.asChanges().filter(Change.PutObject.class::isInstance).toList();
        nodes = state.nodes().map(Node::name).toList();
        for (Job job : state.jobs()) {
            long length = job.state() instanceof JobState.Exiting ? 0 : lengthOf(job);
            job.activeRun().ifPresent(run -> allocations.add(new Allocation(job, NOW, run.startedAt() + length)));
        }
    }

    /** Allocates nodes to a job, and fails unless it fits there for its whole duration. */
    void allocate(Job job, List<String> chosen, long from) {
        assertThat(fits(job, chosen, statesDuring(job, from)))
                .as("job %s fits on %s", job.id(), chosen)
                .isTrue();
        allocations.add(new Allocation(
                ModelFixtures.start(stateAt(from), job, now, chosen.toArray(String[]::new)), from, endOf(job, from)));
        statesByTime.clear();
    }

    boolean hasRoom(Job job, long from) {
        return fitsSomewhere(job, statesDuring(job, from));
    }

    boolean hasRoomIfTopJobsAreIgnored(Job job) {
        return fitsSomewhere(job, List.of(stateAt(NOW)));
    }

    /**
     * Returns whether some choice of nodes that is free now is no longer free when a top job starts, within the job's
     * duration.
     */
    boolean couldClash(Job job, long topJob) {
        long from = allocations.stream()
                .filter(allocation -> allocation.running().id() == topJob)
                .findFirst()
                .orElseThrow()
                .from();
        return from < endOf(job, NOW)
                && choices(job.request().select().chunkCount())
                        .anyMatch(chosen ->
                                fits(job, chosen, List.of(stateAt(NOW))) && !fits(job, chosen, List.of(stateAt(from))));
    }

    boolean hasRoomWhenIdleAndRepaired(Job job) {
        MutableClusterState idle = stateAt(Long.MAX_VALUE - 1);
        idle.nodes()
                .toList()
                .forEach(node -> idle.apply(new Change.PutObject(
                        node.connected(node.hardware(), 0).with(node.settings().without(Node.STATE)))));
        return fitsSomewhere(job, List.of(idle));
    }

    OptionalLong earliestStart(Job job) {
        return LongStream.concat(LongStream.of(now + 1), allocations.stream().mapToLong(Allocation::until))
                .filter(time -> time > now)
                .sorted()
                .distinct()
                .filter(time -> hasRoom(job, time))
                .findFirst();
    }

    MutableClusterState stateAt(long time) {
        return statesByTime.computeIfAbsent(time, absent -> {
            MutableClusterState state = new MutableClusterState();
            configuration.forEach(state::apply);
            allocations.stream()
                    .filter(allocation -> allocation.from() <= time && time < allocation.until())
                    .forEach(allocation -> state.apply(new Change.PutJob(allocation.running())));
            return state;
        });
    }

    private List<ClusterState> statesDuring(Job job, long from) {
        Stream<Long> later =
                allocations.stream().map(Allocation::from).filter(time -> from < time && time < endOf(job, from));
        return Stream.concat(Stream.of(from), later)
                .<ClusterState>map(this::stateAt)
                .toList();
    }

    private boolean fitsSomewhere(Job job, List<ClusterState> states) {
        return choices(job.request().select().chunkCount()).anyMatch(chosen -> fits(job, chosen, states));
    }

    private Stream<List<String>> choices(int chunks) {
        if (chunks == 0) {
            return Stream.of(List.of());
        }
        return choices(chunks - 1)
                .flatMap(head -> nodes.stream()
                        .map(node ->
                                Stream.concat(head.stream(), Stream.of(node)).toList()));
    }

    private static boolean fits(Job job, List<String> chosen, List<ClusterState> states) {
        return states.stream().allMatch(state -> StartCheck.check(state, job, chosen, 0) instanceof StartCheck.Fits);
    }

    private long endOf(Job job, long from) {
        return Math.max(now, from) + lengthOf(job);
    }

    private static long lengthOf(Job job) {
        return Math.max(1, job.request().walltimeSeconds().orElse(FIVE_YEARS));
    }
}
