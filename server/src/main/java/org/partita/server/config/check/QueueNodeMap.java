package org.partita.server.config.check;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.NodeFit;
import org.partita.core.state.ClusterState;

/** Says which nodes serve each queue. */
final class QueueNodeMap {
    private record GroupKey(String partition, Optional<String> queue) {}

    private final ClusterState view;
    private final List<Queue> queues;
    private final Collection<List<Node>> nodeGroups;

    QueueNodeMap(ClusterState view) {
        this.view = view;
        queues = view.queues().filter(queue -> !view.isServerGenerated(queue)).toList();
        nodeGroups = view.nodes()
                .collect(Collectors.groupingBy(
                        node -> new GroupKey(node.partition(), node.queue()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Returns the nodes, grouped so that all nodes of a group serve the same queues. */
    Collection<List<Node>> nodeGroups() {
        return nodeGroups;
    }

    /** Returns the queues that an admin has created, without the server's own. */
    List<Queue> queues() {
        return queues;
    }

    List<Node> nodesOf(Queue queue) {
        return nodeGroups.stream()
                .filter(group -> NodeFit.serves(view, group.get(0), queue))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the charge rate of the cheapest node that the queue's jobs might get. */
    double lowestChargeRate(Queue queue) {
        return (usesOnlyOwnNodes(queue) ? nodesOf(queue).stream() : view.nodes())
                .mapToDouble(Node::chargeRate)
                .min()
                .orElse(0);
    }

    /** Returns whether the queue's jobs can only ever run on the nodes that {@link #nodesOf} returns. */
    boolean usesOnlyOwnNodes(Queue queue) {
        return queue.is(Queue.Type.EXECUTION)
                && view.reservations().ofQueue(queue.name()).isEmpty()
                && !(view.lending(queue.partition()).isBorrowingEnabled()
                        && view.partitions()
                                .anyMatch(other -> !other.equals(queue.partition())
                                        && view.lending(other).isLendingEnabled()));
    }
}
