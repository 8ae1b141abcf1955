package org.partita.core.fit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.partita.core.access.AclKind;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Owner;
import org.partita.core.state.ClusterState;

/**
 * Applies the access lists of a partition's queues to reservations and guest jobs, which use its nodes without entering
 * any of its queues.
 */
public final class PartitionAccess {
    private PartitionAccess() {}

    /**
     * Whether the access lists of any of the partition's queues admit a user. A partition without queues is open to
     * all.
     */
    public static boolean admits(ClusterState state, String partition, Owner who) {
        List<Queue> queues = queuesOf(state, partition);
        return queues.isEmpty()
                || queues.stream()
                        .anyMatch(queue ->
                                canEnter(state, queue, each -> AclKind.passesGeneralLists(each.settings(), who)));
    }

    /** The partition's execution queues, except those of reservations. */
    public static List<Queue> queuesOf(ClusterState state, String partition) {
        return state.queues()
                .filter(queue -> queue.is(Queue.Type.EXECUTION)
                        && queue.partition().equals(partition)
                        && state.reservations().ofQueue(queue.name()).isEmpty())
                .toList();
    }

    /** Whether a job can reach a queue, directly or through routing queues, using only the queues that pass a test. */
    public static boolean canEnter(ClusterState state, Queue target, Predicate<Queue> passes) {
        Set<String> seen = new HashSet<>(Set.of(target.name()));
        Deque<Queue> toVisit = new ArrayDeque<>(List.of(target));
        while (!toVisit.isEmpty()) {
            Queue queue = toVisit.pop();
            if (passes.test(queue)) {
                if (!queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)) {
                    return true;
                }
                state.queues()
                        .filter(router ->
                                router.destinations(state.server()).contains(queue.name()) && seen.add(router.name()))
                        .forEach(toVisit::add);
            }
        }
        return false;
    }
}
