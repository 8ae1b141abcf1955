package org.partita.server.machine.node;

import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Marks nodes down with their vnodes, and replies how many were up. Their jobs stay until {@link FailDownNodes} gives them up. */
public record MomsLeft(List<String> names) implements Command<Integer> {
    @Override
    public Integer decide(Step step) {
        List<Node> wereUp = names.stream()
                .flatMap(step.state()::nodesOfMom)
                .filter(Node::up)
                .distinct()
                .toList();
        wereUp.forEach(node -> step.put(
                node.disconnected(step.now()),
                node.power().sleeps() ? Action.CHANGED : Action.WENT_DOWN,
                Entry.SERVER));
        return wereUp.size();
    }
}
