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
import org.partita.core.fit.StartCheck;
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * The brute-force reference. It shares no code with the planner: it builds the server's state as it would be at each
 * moment that matters, and asks the server's own check about every possible choice of nodes.
 */
final class Calendar {
    /** Earlier than any time, so that it finds every running job still there. */
    static final long NOW = Long.MIN_VALUE;

    static final long FIVE_YEARS = 5 * 365 * 86_400L;

    private record Hold(Job running, long from, long until) {}

    private final List<Change> configuration;
    private final List<String> nodes;
    private final long now;
    private final List<Hold> holds = new ArrayList<>();
    private final Map<Long, ClusterState> moments = new HashMap<>();

    Calendar(ClusterState state, long now) {
        this.now = now;
        configuration = state.asChanges().filter(Change.Put.class::isInstance).toList();
        nodes = state.nodes().map(Node::name).toList();
        for (Job job : state.jobs()) {
            long length = job.state() instanceof JobState.Exiting ? 0 : lengthOf(job);
            job.activeRun().ifPresent(run -> holds.add(new Hold(job, NOW, run.startedAt() + length)));
        }
    }

    /** Enters a job, and fails unless it fits there for its whole length. */
    void enter(Job job, List<String> chosen, long from) {
        assertThat(fits(job, chosen, momentsOf(job, from)))
                .as("job %s fits on %s", job.id(), chosen)
                .isTrue();
        holds.add(new Hold(Build.start(at(from), job, now, chosen.toArray(String[]::new)), from, endOf(job, from)));
        moments.clear();
    }

    boolean hasRoom(Job job, long from) {
        return fitsSomewhere(job, momentsOf(job, from));
    }

    boolean hasRoomIfTopJobsAreIgnored(Job job) {
        return fitsSomewhere(job, List.of(at(NOW)));
    }

    /** Whether some choice of nodes that is free now is not so when a top job starts, within the job's length. */
    boolean couldClash(Job job, long topJob) {
        long from = holds.stream()
                .filter(hold -> hold.running().id() == topJob)
                .findFirst()
                .orElseThrow()
                .from();
        return from < endOf(job, NOW)
                && choices(job.request().select().chunkCount())
                        .anyMatch(
                                chosen -> fits(job, chosen, List.of(at(NOW))) && !fits(job, chosen, List.of(at(from))));
    }

    boolean hasRoomWhenIdleAndRepaired(Job job) {
        ClusterState idle = at(Long.MAX_VALUE - 1);
        idle.nodes()
                .toList()
                .forEach(node -> idle.apply(new Change.Put(
                        node.connected(node.hardware(), 0).with(node.settings().without(Node.STATE)))));
        return fitsSomewhere(job, List.of(idle));
    }

    OptionalLong earliestStart(Job job) {
        return LongStream.concat(LongStream.of(now + 1), holds.stream().mapToLong(Hold::until))
                .filter(time -> time > now)
                .sorted()
                .distinct()
                .filter(time -> hasRoom(job, time))
                .findFirst();
    }

    ClusterState at(long time) {
        return moments.computeIfAbsent(time, absent -> {
            ClusterState state = new ClusterState();
            configuration.forEach(state::apply);
            holds.stream()
                    .filter(hold -> hold.from() <= time && time < hold.until())
                    .forEach(hold -> state.apply(new Change.PutJob(hold.running())));
            return state;
        });
    }

    private List<ClusterState> momentsOf(Job job, long from) {
        Stream<Long> later = holds.stream().map(Hold::from).filter(time -> from < time && time < endOf(job, from));
        return Stream.concat(Stream.of(from), later).map(this::at).toList();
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
