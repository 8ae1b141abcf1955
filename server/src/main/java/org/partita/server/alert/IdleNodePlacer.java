package org.partita.server.alert;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.rule.StartCheck;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Tries to place jobs on the nodes that are idle at one moment. It uses first fit, so it can miss a placement, but
 * never returns an invalid one.
 */
final class IdleNodePlacer {
    private static final int MAX_NODES_PER_QUEUE = 1000;

    private final ClusterState view;
    private final long now;
    private @Nullable List<Node> idle;
    private final Map<String, List<Node>> byQueue = new HashMap<>();

    IdleNodePlacer(ClusterState view, long now) {
        this.view = view;
        this.now = now;
    }

    /** Returns a node for each chunk, if the server would start the job there now. */
    Optional<List<String>> findPlacement(Job job) {
        ResourceRequest request = EffectiveRequest.of(view, job);
        boolean apart = Set.of(Place.Arrangement.SCATTER, Place.Arrangement.VSCATTER)
                .contains(request.place().arrangement());
        Iterator<Node> nodes =
                byQueue.computeIfAbsent(job.queue(), queue -> idleNodesServing(view.queueOf(job))).stream()
                        .filter(node -> NodeFit.acls(view, node).stream().allMatch(acl -> acl.admits(job.spec())))
                        .iterator();
        List<String> chosen = new ArrayList<>();
        Node node = null;
        Resources assigned = Resources.NONE;
        for (Resources chunk : request.select().expanded()) {
            Resources taken = NodeFit.consumables(view.catalog(), chunk, chosen.isEmpty());
            while (node == null || !fits(node, assigned, chunk, taken)) {
                if (!nodes.hasNext()) {
                    return Optional.empty();
                }
                node = nodes.next();
                assigned = Resources.NONE;
            }
            chosen.add(node.name());
            assigned = assigned.plus(taken);
            node = apart ? null : node;
        }
        return StartCheck.check(view, job, chosen, now) instanceof StartCheck.Fits
                ? Optional.of(chosen)
                : Optional.empty();
    }

    private boolean fits(Node node, Resources assigned, Resources chunk, Resources taken) {
        Resources available = node.available();
        return NodeFit.mismatch(available, NodeFit.nonConsumables(view.catalog(), chunk))
                        .isEmpty()
                && NodeFit.shortfall(available, assigned, taken).isEmpty();
    }

    private List<Node> idleNodesServing(Queue queue) {
        if (idle == null) {
            idle = view.nodes()
                    .filter(node -> view.nodeLoad(node.name()).isIdle() && node.acceptsJobs())
                    .toList();
        }
        return idle.stream()
                .filter(node -> NodeFit.serves(view, node, queue))
                .filter(node -> view.reservations().runningOn(node).findAny().isEmpty())
                .limit(MAX_NODES_PER_QUEUE)
                .toList();
    }
}
