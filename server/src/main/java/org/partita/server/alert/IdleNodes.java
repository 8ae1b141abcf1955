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
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Scheduled;
import org.partita.core.fit.StartCheck;
import org.partita.core.job.Job;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** The nodes that have no job at one moment. It places by first fit, so it can miss a place but never invents one. */
final class IdleNodes {
    private static final int MOST_A_QUEUE = 1000;

    private final ClusterState view;
    private final long now;
    private @Nullable List<Node> idle;
    private final Map<String, List<Node>> byQueue = new HashMap<>();

    IdleNodes(ClusterState view, long now) {
        this.view = view;
        this.now = now;
    }

    /** A node for each chunk, if the server would start the job there now. */
    Optional<List<String>> placeFor(Job job) {
        Request request = Scheduled.request(view, job);
        boolean apart = Set.of(Place.Arrangement.SCATTER, Place.Arrangement.VSCATTER)
                .contains(request.place().arrangement());
        Iterator<Node> nodes = byQueue.computeIfAbsent(job.queue(), queue -> serving(view.queueOf(job))).stream()
                .filter(node -> NodeFit.acls(view, node).stream().allMatch(acl -> acl.admits(job.spec())))
                .iterator();
        List<String> chosen = new ArrayList<>();
        Node node = null;
        Resources assigned = Resources.NONE;
        for (Resources chunk : request.select().expanded()) {
            Resources taken = NodeFit.taken(view.catalog(), chunk, chosen.isEmpty());
            while (node == null || !holds(node, assigned, chunk, taken)) {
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

    private boolean holds(Node node, Resources assigned, Resources chunk, Resources taken) {
        Resources available = node.available();
        return NodeFit.mismatch(available, NodeFit.matched(view.catalog(), chunk))
                        .isEmpty()
                && NodeFit.shortfall(available, assigned, taken).isEmpty();
    }

    private List<Node> serving(Queue queue) {
        if (idle == null) {
            idle = view.nodes()
                    .filter(node -> view.nodeLoad(node.name()).isIdle() && node.takesJobs())
                    .toList();
        }
        return idle.stream()
                .filter(node -> NodeFit.serves(view, node, queue))
                .filter(node -> view.reservations().runningOn(node).findAny().isEmpty())
                .limit(MOST_A_QUEUE)
                .toList();
    }
}
