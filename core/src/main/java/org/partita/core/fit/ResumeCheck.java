package org.partita.core.fit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** Whether a suspended job may have back what it gave up. Its nodes may be offline, so that they can drain. */
public final class ResumeCheck {
    private ResumeCheck() {}

    public static Optional<Reason> check(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        return state.supposing(
                List.of(new Change.RemoveJob(job.id())),
                () -> PoolFit.check(state, job)
                        .or(() -> ofNodes(state, run))
                        .or(() -> ReservedFit.check(state, job, run.placement().parts(), now)));
    }

    private static Optional<Reason> ofNodes(ClusterState state, Run run) {
        Map<String, Resources> taken = new HashMap<>();
        for (Placement.Part part : run.placement().parts()) {
            Node node = state.node(part.node()).filter(Node::up).orElse(null);
            if (node == null) {
                return Optional.of(new Reason.NodeUnusable(part.node()));
            }
            if (!NodeFit.seats(state, node, part.exclusion())) {
                return Optional.of(Obstacle.NODES_IN_USE.reason());
            }
            Optional<Reason> lack = NodeFit.shortfall(
                    node.available(),
                    state.nodeLoad(node.name()).assigned(),
                    taken.merge(node.name(), part.taken(), Resources::plus));
            if (lack.isPresent()) {
                return lack;
            }
        }
        return Optional.empty();
    }
}
