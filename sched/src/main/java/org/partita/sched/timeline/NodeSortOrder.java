package org.partita.sched.timeline;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.policy.SortKey;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Implements node_sort_key. Keys on what nodes offer give a fixed order, while keys on what is in use must be applied
 * again for each job.
 */
final class NodeSortOrder {
    private final List<SortKey> keys;
    private final ClusterState state;

    NodeSortOrder(List<SortKey> keys, ClusterState state) {
        this.keys = keys;
        this.state = state;
    }

    /** Nodes that tie stay in the order of their creation. */
    Stream<Node> sort(Stream<Node> nodes) {
        record Offer(Node node, Resources available) {}
        Optional<Comparator<Offer>> order = keys.stream()
                .filter(key -> !key.dependsOnLoad())
                .map(key -> Comparator.<Offer>comparingDouble(
                        offer -> signed(key, total(offer.node(), offer.available(), key))))
                .reduce(Comparator::thenComparing);
        return order.isEmpty()
                ? nodes
                : nodes.map(node -> new Offer(node, node.available()))
                        .sorted(order.get())
                        .map(Offer::node);
    }

    Optional<Comparator<NodeSlot>> usageComparator() {
        if (keys.stream().noneMatch(SortKey::dependsOnLoad)) {
            return Optional.empty();
        }
        return keys.stream()
                .map(key -> Comparator.<NodeSlot>comparingDouble(nodeSlot -> signed(key, value(nodeSlot, key))))
                .reduce(Comparator::thenComparing)
                .map(
                        Comparator.comparing(
                                (NodeSlot nodeSlot) -> nodeSlot.kind().equals(SlotKind.BORROWED))::thenComparing);
    }

    private double value(NodeSlot nodeSlot, SortKey key) {
        if (key.name().equals(SortKey.LAST_USED_TIME)) {
            return (double) state.nodeLoad(nodeSlot.node().name()).lastRelease();
        }
        int dimension = nodeSlot.dimensions().indexOf(nameOf(key));
        double total = total(nodeSlot.node(), nodeSlot.available(), key);
        double unused = dimension < 1
                ? total
                : (double) nodeSlot.profile().freeDuring(TimeWindow.PRESENT).get(dimension);
        return switch (key.measure()) {
            case TOTAL -> total;
            case ASSIGNED -> total - unused;
            case UNUSED -> unused;
        };
    }

    private double total(Node node, Resources available, SortKey key) {
        return (double) (key.name().equals(SortKey.SORT_PRIORITY) ? node.priority() : available.amount(nameOf(key)));
    }

    private String nameOf(SortKey key) {
        return state.catalog().find(key.name()).map(ResourceDef::name).orElse(key.name());
    }

    private static double signed(SortKey key, double value) {
        return key.highFirst() ? 0 - value : value;
    }
}
