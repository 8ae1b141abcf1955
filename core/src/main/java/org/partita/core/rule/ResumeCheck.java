package org.partita.core.rule;

import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitKind;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/**
 * Checks whether a suspended job may take back the resources that it released. Its nodes may be offline, so that they
 * can drain. If a node or a pool has become too small for the job, the job takes all there is. A run limit that has
 * become too small for it does not apply.
 */
public final class ResumeCheck {
    private ResumeCheck() {}

    public static Optional<Reason> check(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        Resources pooled = run.released(run.pooled());
        Resources assigned = state.serverTotals().assigned();
        return checkLimits(state, job)
                .or(() -> shortfall(
                        Reason.Level.QUEUE,
                        state.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE),
                        state.queueTotals(job.queue()).assigned(),
                        pooled))
                .or(() -> shortfall(
                        Reason.Level.SERVER,
                        state.server().settings().resources(Server.RESOURCES_AVAILABLE),
                        assigned,
                        pooled))
                .or(() -> PoolFit.checkOverflow(pooled, assigned))
                .or(() -> Placement.byNode(run.placement().parts()).stream()
                        .flatMap(parts -> checkNode(state, job, run, parts).stream())
                        .findFirst())
                .or(() -> RunClaim.mustYieldToReservation(state, job, now)
                        ? Optional.of(ReasonCode.RESERVED.reason())
                        : Optional.empty());
    }

    private static Optional<Reason> checkLimits(ClusterState state, Job job) {
        return state.quotas().applyingTo(LimitKind.RUN, job).stream()
                .filter(quota -> quota.takenBy(job) > 0 && quota.takenBy(job) <= quota.maxAmount())
                .filter(quota ->
                        quota.takenBy(job) > quota.maxAmount() - state.quotas().inUse(quota))
                .<Reason>map(quota -> new Reason.OverLimit(quota, state.quotas().inUse(quota)))
                .findFirst();
    }

    private static Optional<Reason> checkNode(ClusterState state, Job job, Run run, List<Placement.Part> parts) {
        String name = parts.get(0).node();
        Node node = state.node(name).filter(Node::up).orElse(null);
        if (node == null) {
            return Optional.of(new Reason.NodeUnusable(name));
        }
        if (!NodeFit.allowsExclusion(state, node, parts.get(0).exclusion())) {
            return Optional.of(ReasonCode.NODES_IN_USE.reason());
        }
        Resources needed = run.released(Placement.takenBy(parts));
        return shortfall(
                        Reason.Level.NODE,
                        node.available(),
                        state.nodeLoad(name).assigned(),
                        needed)
                .or(() -> state.reservations()
                        .reservedOnNode(job.queue(), name)
                        .flatMap(share -> shortfall(
                                Reason.Level.NODE, share, state.assignedToQueueOn(name, job.queue()), needed)));
    }

    private static Optional<Reason> shortfall(
            Reason.Level level, Resources available, Resources assigned, Resources needed) {
        for (String name : available.values().keySet()) {
            long capacity = available.amount(name);
            if (needed.get(name) instanceof Quantity asked
                    && Math.min(asked.amount(), capacity) > Math.max(0, capacity - assigned.amount(name))) {
                return Optional.of(
                        ResourceMatcher.shortfall(level, name, asked, available.get(name), assigned.amount(name)));
            }
        }
        return Optional.empty();
    }
}
