package org.partita.server.machine.node;

import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineMarks;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Takes a mom's node and vnodes offline, since jobs fail to start there. Replies how many were not so already. */
public record OfflineFailingNode(String mom, String cause) implements Command<Integer> {
    @Override
    public Integer decide(Step step) {
        List<Node> unmarked = step.state()
                .nodesOfMom(mom)
                .filter(node -> !OfflineMarks.on(node).reasons().containsKey(OfflineMarks.FAILED_STARTS))
                .toList();
        unmarked.forEach(node ->
                step.put(OfflineMarks.set(node, OfflineMarks.FAILED_STARTS, cause), Action.MEASURED, Entry.SERVER));
        return unmarked.size();
    }
}
