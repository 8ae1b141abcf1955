package org.partita.server.machine.node;

import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.JobControl;

/**
 * Gives up a slice of the runs on nodes that have been down for node_fail_requeue, and replies whether there may be more.
 * Those of a mom that was stopped on purpose wait for it.
 *
 * @param activeSince when this server took over; before that, no mom could reach it
 */
public record FailDownNodes(long activeSince) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        ClusterState state = step.state();
        long patience = state.server().settings().get(Server.NODE_FAIL_REQUEUE);
        List<Node> failed = state.downNodes()
                .filter(node -> !node.stopped())
                .filter(node -> patience != 0 && step.now() - downSince(node, step.now()) >= patience)
                .toList();
        int left = JobControl.MOST_JOBS;
        for (Node node : failed) {
            for (Job job : state.jobsOn(node.name())) {
                if (runsOn(state, job)) {
                    continue;
                }
                if (left-- == 0) {
                    return true;
                }
                // A node that has not been heard since a restore may have finished the job, or run it for another
                // cluster.
                Optional.ofNullable(node.hardware())
                        .flatMap(Restoration::takenAt)
                        .ifPresentOrElse(
                                takenAt -> Restoration.lose(step, job, takenAt),
                                () -> Endings.lost(step, job, "node " + node.name() + " went down"));
            }
        }
        return false;
    }

    /** Nobody can end a script whose mom was stopped, so another run would be a second copy. */
    private static boolean runsOn(ClusterState state, Job job) {
        return state.node(job.activeRun().orElseThrow().placement().firstMom())
                .filter(Node::stopped)
                .isPresent();
    }

    /** A time that is yet to come is from before a step of the clock, or from another server's. */
    private long downSince(Node node, long now) {
        return node.changedAt() > now ? activeSince : Math.max(node.changedAt(), activeSince);
    }
}
