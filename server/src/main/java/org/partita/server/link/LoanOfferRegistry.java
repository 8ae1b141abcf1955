package org.partita.server.link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Sched;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

/**
 * The nodes that schedulers offer to lend to other partitions. Offers are not stored, and end when their scheduler
 * disconnects.
 */
final class LoanOfferRegistry {
    private final Map<String, String> schedByNode = new HashMap<>();

    boolean isOffered(String node) {
        return schedByNode.containsKey(node);
    }

    ToSched.LoanOfferUpdate all() {
        return new ToSched.LoanOfferUpdate(List.copyOf(schedByNode.keySet()), List.of());
    }

    /**
     * Applies a scheduler's offers and withdrawals, and returns what has changed. A node that has just moved to another
     * partition may still be withdrawn by its previous scheduler.
     */
    ToSched.LoanOfferUpdate update(ClusterState view, String sched, FromSched.LoanOfferChange loanOfferChange) {
        List<String> withdrawn = new ArrayList<>(loanOfferChange.withdrawn());
        withdrawn.removeIf(node -> !schedByNode.remove(node, sched));
        List<String> partitions = view.sched(sched).map(Sched::partitions).orElse(List.of());
        List<String> offered = loanOfferChange.offered().stream()
                .filter(name -> view.node(name)
                        .filter(node -> partitions.contains(node.partition()))
                        .isPresent())
                .toList();
        offered.forEach(node -> schedByNode.put(node, sched));
        return new ToSched.LoanOfferUpdate(offered, withdrawn);
    }

    ToSched.LoanOfferUpdate withdrawAll(String sched) {
        List<String> withdrawn = schedByNode.entrySet().stream()
                .filter(offer -> offer.getValue().equals(sched))
                .map(Map.Entry::getKey)
                .toList();
        withdrawn.forEach(schedByNode::remove);
        return new ToSched.LoanOfferUpdate(List.of(), withdrawn);
    }
}
