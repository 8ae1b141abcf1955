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

/** node_sort_key. The keys on what nodes offer give a fixed order; those on what is in use must be applied for each job. */
final class NodeOrder {
    private final List<SortKey> keys;
    private final ClusterState state;

    NodeOrder(List<SortKey> keys, ClusterState state) {
        this.keys = keys;
        this.state = state;
    }

    /** Nodes that tie stay in the order of their creation. */
    Stream<Node> sort(Stream<Node> nodes) {
        record Offer(Node node, Resources available) {}
        Optional<Comparator<Offer>> order = keys.stream()
                .filter(key -> !key.followsUse())
                .map(key -> Comparator.<Offer>comparingDouble(
                        offer -> signed(key, total(offer.node(), offer.available(), key))))
                .reduce(Comparator::thenComparing);
        return order.isEmpty()
                ? nodes
                : nodes.map(node -> new Offer(node, node.available()))
                        .sorted(order.get())
                        .map(Offer::node);
    }

    Optional<Comparator<Berth>> byUse() {
        if (keys.stream().noneMatch(SortKey::followsUse)) {
            return Optional.empty();
        }
        return keys.stream()
                .map(key -> Comparator.<Berth>comparingDouble(berth -> signed(key, value(berth, key))))
                .reduce(Comparator::thenComparing)
                .map(Comparator.comparing((Berth berth) -> berth.tenure().equals(Tenure.BORROWED))::thenComparing);
    }

    private double value(Berth berth, SortKey key) {
        if (key.name().equals(SortKey.LAST_USED_TIME)) {
            return (double) state.nodeLoad(berth.node().name()).lastRelease();
        }
        int dimension = berth.dimensions().indexOf(nameOf(key));
        double total = total(berth.node(), berth.available(), key);
        double unused = dimension < 1
                ? total
                : (double) berth.track().freeDuring(Window.PRESENT).get(dimension);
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
