package org.partita.server.node.command;

import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Ends a batch of the runs on nodes that have been down for the node_fail_requeue timeout, and replies whether there
 * may be more. Runs of a mom that was stopped on purpose wait for it to return.
 *
 * @param activeSince when this server became active; no mom could reach it before then
 */
public record FailRunsOnDownNodes(long activeSince) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        long timeoutSeconds = state.server().settings().get(Server.NODE_FAIL_REQUEUE);
        List<Node> failed = state.downNodes()
                .filter(node -> !node.stopped())
                .filter(node ->
                        timeoutSeconds != 0 && transaction.now() - downSince(node, transaction.now()) >= timeoutSeconds)
                .toList();
        int left = JobControl.MAX_BATCH_JOBS;
        for (Node node : failed) {
            for (Job job : state.jobsOn(node.name())) {
                if (isFirstMomStopped(state, job)) {
                    continue;
                }
                if (left-- == 0) {
                    return true;
                }
                endRun(transaction, job, node);
            }
        }
        return false;
    }

    /**
     * A shepherd suspends its run in time only if the job was rerunnable at its start. Any other run may still be
     * working, so its job must fail instead of running twice at once.
     */
    private static void endRun(Transaction transaction, Job job, Node node) {
        String cause = "node " + node.name() + " went down";
        if (job.spec().rerunnable() && !job.startedRerunnable()) {
            job = job.withSpec(job.spec().notRerunnable());
            cause += " during a run that started as not rerunnable";
        }
        RestoreRecovery.endLostRun(transaction, job, node.hardware(), cause);
    }

    /** Nothing can kill a job script whose mom was stopped, so a rerun would be a second copy. */
    private static boolean isFirstMomStopped(ClusterState state, Job job) {
        return state.node(job.activeRun().orElseThrow().placement().firstMom())
                .filter(Node::stopped)
                .isPresent();
    }

    /** A time in the future was recorded before a clock step or by another server's clock, and is ignored. */
    private long downSince(Node node, long now) {
        return node.changedAt() > now ? activeSince : Math.max(node.changedAt(), activeSince);
    }
}
