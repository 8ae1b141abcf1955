package org.partita.server.partition.command;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.BooleanValue;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Maintains the queues that auto_route creates: a partition that has nodes and no queue gets a copy of the default
 * queue.
 */
public final class AutoRouteQueues {
    private static final int MAX_MOVES = 1000;

    private AutoRouteQueues() {}

    /**
     * Creates and updates the copies. A copy that is no longer needed is disabled, and is deleted once its last job has
     * left.
     */
    public static void reconcile(Transaction transaction) {
        ClusterState state = transaction.state();
        Optional<Queue> template = state.autoRouteTemplateQueue();
        List<Queue> wanted = template.map(queue -> neededCopies(state, queue)).orElse(List.of());
        wanted.forEach(copy -> transaction.putIfChanged(copy, Actor.SERVER));
        Set<String> current = wanted.stream().map(Queue::name).collect(Collectors.toSet());
        Optional<Queue> fallback = Stream.concat(template.stream(), wanted.stream())
                .filter(queue -> state.hasNodes(queue.partition()))
                .findFirst();
        for (Queue copy : state.queues()
                .filter(queue -> queue.isAutoRouteCopy() && !current.contains(queue.name()))
                .toList()) {
            if (!state.hasNodes(copy.partition())) {
                fallback.ifPresent(queue -> movePending(transaction, copy, queue));
            }
            if (state.queueTotals(copy.name()).total() == 0 && !mayGetJobBack(state, copy)) {
                transaction.change(
                        new Change.RemoveObject(ObjectKind.QUEUE, copy.name()), ChangeAction.DELETED, Actor.SERVER);
            } else {
                // A disabled copy still mirrors the default queue, because nothing else could start or stop it.
                Queue latest = template.map(queue -> queue.autoRouteCopyFor(copy.partition()))
                        .orElse(copy);
                transaction.putIfChanged(
                        latest.with(latest.settings().with(Queue.ENABLED, new BooleanValue(false))), Actor.SERVER);
            }
        }
    }

    /** A job that misses the reservation made for it returns to its original queue, so that queue must still exist. */
    private static boolean mayGetJobBack(ClusterState state, Queue copy) {
        return state.reservations().all().stream()
                .flatMap(reservation -> Stream.ofNullable(reservation.spec().origin()))
                .anyMatch(origin -> origin.queue().equals(copy.name()));
    }

    /**
     * Moves a batch of pending jobs; the next call moves any that are left. Both queues have the same rules, so the
     * jobs need no new admission check.
     */
    private static void movePending(Transaction transaction, Queue from, Queue to) {
        int pending = transaction.state().queueTotals(from.name()).pending();
        transaction.state().jobs().stream()
                .filter(job -> job.isPending() && job.queue().equals(from.name()))
                .limit(Math.min(pending, MAX_MOVES))
                .toList()
                .forEach(job ->
                        transaction.put(job.withQueue(to.name(), transaction.now()), ChangeAction.MOVED, Actor.SERVER));
    }

    private static List<Queue> neededCopies(ClusterState state, Queue template) {
        if (!state.server().automationSettings().isAutoRouteEnabled()) {
            return List.of();
        }
        Set<String> partitionsWithQueue = state.queues()
                .filter(queue -> !queue.isAutoRouteCopy()
                        && state.reservations().ofQueue(queue.name()).isEmpty())
                .map(Queue::partition)
                .collect(Collectors.toSet());
        return state.all(ObjectKind.PARTITION).stream()
                .map(ConfigObject::name)
                .filter(partition -> state.hasNodes(partition) && !partitionsWithQueue.contains(partition))
                .map(template::autoRouteCopyFor)
                .toList();
    }
}
