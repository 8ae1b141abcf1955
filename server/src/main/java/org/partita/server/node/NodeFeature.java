package org.partita.server.node;

import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.state.periodic.TickPhase;

/** Nodes: what happens when their moms stay away. */
public final class NodeFeature implements Feature {
    @Override
    public void register(ServerKernel kernel) {
        kernel.tasks()
                .executeEverySecond(
                        TickPhase.FOLLOW_UP,
                        () -> new FailRunsOnDownNodes(kernel.writer().activeSince()));
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, kernel.moms()::timeOutSisters);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, kernel.moms()::markAbsentNodesDown);
    }
}
