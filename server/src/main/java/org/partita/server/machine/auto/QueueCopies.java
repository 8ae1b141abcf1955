package org.partita.server.machine.auto;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Flag;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Under auto_route, a partition that has nodes and no queue gets a copy of the default queue. */
public final class QueueCopies {
    private QueueCopies() {}

    /** A copy that is no longer called for takes no more jobs, and goes with its last. */
    public static void align(Step step) {
        ClusterState state = step.state();
        Map<String, Queue> wanted = wanted(state);
        for (Queue copy : state.queues().filter(Queue::isCopy).toList()) {
            if (state.queueTally(copy.name()).total() > 0) {
                wanted.putIfAbsent(copy.name(), copy.with(copy.settings().with(Queue.ENABLED, new Flag(false))));
            } else if (!wanted.containsKey(copy.name())) {
                step.change(new Change.Remove(Kind.QUEUE, copy.name()), Action.DELETED, Entry.SERVER);
            }
        }
        wanted.forEach((name, copy) -> {
            Optional<Queue> before = state.queue(name);
            if (!before.equals(Optional.of(copy))) {
                step.put(copy, before.isEmpty() ? Action.CREATED : Action.CHANGED, Entry.SERVER);
            }
        });
    }

    private static Map<String, Queue> wanted(ClusterState state) {
        Map<String, Queue> wanted = new LinkedHashMap<>();
        Queue model = state.server()
                .settings()
                .find(Server.DEFAULT_QUEUE)
                .flatMap(state::queue)
                .filter(queue -> queue.is(Queue.Type.EXECUTION))
                .orElse(null);
        if (model == null || !state.server().automation().routesJobs()) {
            return wanted;
        }
        Set<String> supplied = state.queues()
                .filter(queue -> !queue.isCopy()
                        && state.reservations().ofQueue(queue.name()).isEmpty())
                .map(Queue::partition)
                .collect(Collectors.toSet());
        state.all(Kind.PARTITION).stream()
                .map(Configured::name)
                .filter(partition -> state.hasNodes(partition) && !supplied.contains(partition))
                .map(model::copyIn)
                .forEach(copy -> wanted.put(copy.name(), copy));
        return wanted;
    }
}
