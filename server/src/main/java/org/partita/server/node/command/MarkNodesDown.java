package org.partita.server.node.command;

import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Marks the nodes of disconnected moms down, with their vnodes, and replies with how many were up. Their jobs stay
 * until {@link FailRunsOnDownNodes} ends the runs.
 */
public record MarkNodesDown(List<String> names) implements StateCommand<Integer> {
    @Override
    public Integer decide(Transaction transaction) {
        List<Node> wereUp = names.stream()
                .flatMap(transaction.state()::nodesOfMom)
                .filter(Node::up)
                .distinct()
                .toList();
        wereUp.forEach(node -> transaction.put(
                node.disconnected(transaction.now()),
                node.power().isAsleep() ? ChangeAction.CHANGED : ChangeAction.WENT_DOWN,
                Actor.SERVER));
        return wereUp.size();
    }
}
