package org.partita.server.machine.auto;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Flag;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Under auto_route, a partition that has nodes and no queue gets a copy of the default queue. */
public final class QueueCopies {
    private static final int MOST_MOVES = 1000;

    private QueueCopies() {}

    /** A copy that is no longer called for takes no more jobs, and goes with its last. */
    public static void align(Step step) {
        ClusterState state = step.state();
        Optional<Queue> model = state.copiedQueue();
        List<Queue> wanted = model.map(queue -> wanted(state, queue)).orElse(List.of());
        wanted.forEach(copy -> step.putIfChanged(copy, Entry.SERVER));
        Set<String> current = wanted.stream().map(Queue::name).collect(Collectors.toSet());
        Optional<Queue> refuge = Stream.concat(model.stream(), wanted.stream())
                .filter(queue -> state.hasNodes(queue.partition()))
                .findFirst();
        for (Queue copy : state.queues()
                .filter(queue -> queue.isCopy() && !current.contains(queue.name()))
                .toList()) {
            if (!state.hasNodes(copy.partition())) {
                refuge.ifPresent(queue -> movePending(step, copy, queue));
            }
            if (state.queueTally(copy.name()).total() == 0 && !mayGetJobBack(state, copy)) {
                step.change(new Change.Remove(Kind.QUEUE, copy.name()), Action.DELETED, Entry.SERVER);
            } else {
                // It still follows the default queue, since nothing else could start or stop it.
                Queue latest =
                        model.map(queue -> queue.copyIn(copy.partition())).orElse(copy);
                step.putIfChanged(latest.with(latest.settings().with(Queue.ENABLED, new Flag(false))), Entry.SERVER);
            }
        }
    }

    /** A job that misses the reservation made of it returns to its queue, and would be lost without one. */
    private static boolean mayGetJobBack(ClusterState state, Queue copy) {
        return state.reservations().all().stream()
                .flatMap(reservation -> Stream.ofNullable(reservation.spec().origin()))
                .anyMatch(origin -> origin.queue().equals(copy.name()));
    }

    /** The two queues have the same rules, so the jobs need no new admission. The next call moves any that are left. */
    private static void movePending(Step step, Queue from, Queue to) {
        int pending = step.state().queueTally(from.name()).pending();
        step.state().jobs().stream()
                .filter(job -> job.isPending() && job.queue().equals(from.name()))
                .limit(Math.min(pending, MOST_MOVES))
                .toList()
                .forEach(job -> step.put(job.withQueue(to.name(), step.now()), Action.MOVED, Entry.SERVER));
    }

    private static List<Queue> wanted(ClusterState state, Queue model) {
        if (!state.server().automation().routesJobs()) {
            return List.of();
        }
        Set<String> supplied = state.queues()
                .filter(queue -> !queue.isCopy()
                        && state.reservations().ofQueue(queue.name()).isEmpty())
                .map(Queue::partition)
                .collect(Collectors.toSet());
        return state.all(Kind.PARTITION).stream()
                .map(Configured::name)
                .filter(partition -> state.hasNodes(partition) && !supplied.contains(partition))
                .map(model::copyIn)
                .toList();
    }
}
