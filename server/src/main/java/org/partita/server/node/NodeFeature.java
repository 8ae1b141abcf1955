package org.partita.server.node;

import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.hook.MomHookFailureTracker;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.state.periodic.TickPhase;

/** Nodes: what happens when their moms connect, stay away or fail to start jobs. */
public final class NodeFeature implements Feature {
    public final MomRegistrar registrar;
    public final StartFailureTracker startFailures;

    public NodeFeature(ServerKernel kernel, MomHookFailureTracker hookFailures) {
        registrar = new MomRegistrar(kernel.writer(), kernel.moms());
        startFailures = new StartFailureTracker(kernel.writer(), hookFailures);
    }

    @Override
    public void register(ServerKernel kernel) {
        kernel.tasks()
                .executeEverySecond(
                        TickPhase.FOLLOW_UP,
                        () -> new FailRunsOnDownNodes(kernel.writer().activeSince()));
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, registrar::markAbsentNodesDown);
    }
}
