package org.partita.server.link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Sched;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

/** The nodes that schedulers offer to other partitions. They are not stored, and end with a scheduler's connection. */
final class LoanOffers {
    private final Map<String, String> schedByNode = new HashMap<>();

    boolean has(String node) {
        return schedByNode.containsKey(node);
    }

    ToSched.OnOffer all() {
        return new ToSched.OnOffer(List.copyOf(schedByNode.keySet()), List.of());
    }

    /** Returns what has changed. A node that has just moved may still be withdrawn by the scheduler that had it. */
    ToSched.OnOffer take(ClusterState view, String sched, FromSched.Lend lend) {
        List<String> withdrawn = new ArrayList<>(lend.withdrawn());
        withdrawn.removeIf(node -> !schedByNode.remove(node, sched));
        List<String> partitions = view.sched(sched).map(Sched::partitions).orElse(List.of());
        List<String> offered = lend.offered().stream()
                .filter(name -> view.node(name)
                        .filter(node -> partitions.contains(node.partition()))
                        .isPresent())
                .toList();
        offered.forEach(node -> schedByNode.put(node, sched));
        return new ToSched.OnOffer(offered, withdrawn);
    }

    ToSched.OnOffer withdrawAll(String sched) {
        List<String> withdrawn = schedByNode.entrySet().stream()
                .filter(offer -> offer.getValue().equals(sched))
                .map(Map.Entry::getKey)
                .toList();
        withdrawn.forEach(schedByNode::remove);
        return new ToSched.OnOffer(List.of(), withdrawn);
    }
}
