package org.partita.server.node.command;

import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Takes a mom's node and vnodes offline because jobs fail to start there. Replies with how many were not already
 * offline for that reason.
 */
public record OfflineFailingNode(String mom, String cause) implements StateCommand<Integer> {
    @Override
    public Integer decide(Transaction transaction) {
        ClusterState state = transaction.state();
        List<Node> unmarked = state.nodesOfMom(mom)
                .filter(node -> !OfflineReasons.on(node).reasons().containsKey(OfflineReasons.FAILED_STARTS))
                .toList();
        unmarked.forEach(node -> transaction.put(
                OfflineReasons.set(node, OfflineReasons.FAILED_STARTS, cause), ChangeAction.MEASURED, Actor.SERVER));
        return unmarked.size();
    }
}
