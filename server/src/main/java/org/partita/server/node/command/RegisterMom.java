package org.partita.server.node.command;

import java.util.Set;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Registers a mom's node when the mom connects, and reconciles what happened to its runs while it was disconnected.
 * Replies with the node.
 */
public record RegisterMom(FromMom.Hello hello) implements StateCommand<Node> {
    @Override
    public Node decide(Transaction transaction) {
        String name = hello.node();
        hello.ended().stream()
                .filter(ended -> !hasSisters(transaction, ended.run()))
                .forEach(ended -> RunCompletion.applyEndReport(transaction, name, ended));
        NodeHardware earlier =
                transaction.state().node(name).map(Node::hardware).orElse(null);
        if (earlier != null && !earlier.life().equals(hello.hardware().life())) {
            endForgottenRuns(transaction, earlier);
        }
        return new RegisterHardware(name, hello.hardware()).decide(transaction);
    }

    /**
     * Ends the runs that a new incarnation of the mom does not know. Within the same incarnation, an unknown run never
     * reached the mom, and is sent again instead.
     */
    private void endForgottenRuns(Transaction transaction, NodeHardware earlier) {
        Set<RunId> known = hello.knownRuns();
        for (Job job : transaction.state().jobsOfMom(hello.node())) {
            if (!known.contains(job.runId())) {
                RestoreRecovery.endLostRun(transaction, job, earlier, "node " + hello.node() + " was restarted");
            }
        }
    }

    /** A multi-node run ends only when all its moms have reported. */
    private static boolean hasSisters(Transaction transaction, RunId run) {
        ClusterState state = transaction.state();
        return state.job(run.job())
                .flatMap(Job::activeRun)
                .filter(active -> active.placement().moms().size() > 1)
                .isPresent();
    }
}
