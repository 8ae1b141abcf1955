package org.partita.core.fit;

import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.Family;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/**
 * Whether a suspended job may have back what it gave up. Its nodes may be offline, so that they can drain. Where a node or
 * a pool has become too small for it, it takes all there is, and a run limit that has does not apply.
 */
public final class ResumeCheck {
    private ResumeCheck() {}

    public static Optional<Reason> check(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        Resources pooled = run.released(run.pooled());
        Resources assigned = state.serverTally().assigned();
        return ofLimits(state, job)
                .or(() -> lack(
                        Reason.Level.QUEUE,
                        state.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE),
                        state.queueTally(job.queue()).assigned(),
                        pooled))
                .or(() -> lack(
                        Reason.Level.SERVER,
                        state.server().settings().resources(Server.RESOURCES_AVAILABLE),
                        assigned,
                        pooled))
                .or(() -> PoolFit.overflow(pooled, assigned))
                .or(() -> Placement.byNode(run.placement().parts()).stream()
                        .flatMap(parts -> ofNode(state, job, run, parts).stream())
                        .findFirst())
                .or(() -> RunClaim.stepsAside(state, job, now)
                        ? Optional.of(Obstacle.RESERVED.reason())
                        : Optional.empty());
    }

    private static Optional<Reason> ofLimits(ClusterState state, Job job) {
        return state.quotas().of(Family.RUN, job).stream()
                .filter(quota -> quota.takenBy(job) > 0 && quota.takenBy(job) <= quota.mostAmount())
                .filter(quota ->
                        quota.takenBy(job) > quota.mostAmount() - state.quotas().inUse(quota))
                .<Reason>map(quota -> new Reason.OverLimit(quota, state.quotas().inUse(quota)))
                .findFirst();
    }

    private static Optional<Reason> ofNode(ClusterState state, Job job, Run run, List<Placement.Part> parts) {
        String name = parts.get(0).node();
        Node node = state.node(name).filter(Node::up).orElse(null);
        if (node == null) {
            return Optional.of(new Reason.NodeUnusable(name));
        }
        if (!NodeFit.seats(state, node, parts.get(0).exclusion())) {
            return Optional.of(Obstacle.NODES_IN_USE.reason());
        }
        Resources needed = run.released(Placement.takenBy(parts));
        return lack(Reason.Level.NODE, node.available(), state.nodeLoad(name).assigned(), needed)
                .or(() -> state.reservations()
                        .share(job.queue(), name)
                        .flatMap(share -> lack(Reason.Level.NODE, share, state.heldOn(name, job.queue()), needed)));
    }

    private static Optional<Reason> lack(
            Reason.Level level, Resources available, Resources assigned, Resources needed) {
        for (String name : available.values().keySet()) {
            long most = available.amount(name);
            if (needed.get(name) instanceof Quantity asked
                    && Math.min(asked.amount(), most) > Math.max(0, most - assigned.amount(name))) {
                return Optional.of(Offers.shortfall(level, name, asked, available.get(name), assigned.amount(name)));
            }
        }
        return Optional.empty();
    }
}
