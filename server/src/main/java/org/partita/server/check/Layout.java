package org.partita.server.check;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.NodeFit;
import org.partita.core.state.ClusterState;

/** Which nodes each queue has. */
final class Layout {
    private record Tie(String partition, Optional<String> queue) {}

    private final ClusterState view;
    private final Collection<List<Node>> groups;

    Layout(ClusterState view) {
        this.view = view;
        groups = view.nodes()
                .collect(Collectors.groupingBy(
                        node -> new Tie(node.partition(), node.queue()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** The nodes, in groups that serve the same queues. */
    Collection<List<Node>> groups() {
        return groups;
    }

    /** Those that an admin has made. */
    Stream<Queue> queues() {
        return view.queues().filter(queue -> !view.isServersOwn(queue));
    }

    List<Node> nodesOf(Queue queue) {
        return groups.stream()
                .filter(group -> NodeFit.serves(view, group.get(0), queue))
                .flatMap(List::stream)
                .toList();
    }

    /** The charge rate of the cheapest node that its jobs might get. */
    double lowestRate(Queue queue) {
        return (isConfined(queue) ? nodesOf(queue).stream() : view.nodes())
                .mapToDouble(Node::chargeRate)
                .min()
                .orElse(0);
    }

    /** Whether its jobs can only ever run on those. */
    boolean isConfined(Queue queue) {
        return queue.is(Queue.Type.EXECUTION)
                && view.reservations().ofQueue(queue.name()).isEmpty()
                && !(view.lending(queue.partition()).borrows()
                        && view.partitions()
                                .anyMatch(other -> !other.equals(queue.partition())
                                        && view.lending(other).lends()));
    }
}
