package org.partita.server.config.check;

import static org.partita.server.config.check.Findings.qmgr;
import static org.partita.server.config.check.Findings.qmgrSet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.state.ClusterState;

/** Checks that jobs can enter each queue, and can then be started or routed onward. */
record QueueConfigCheck(ClusterState view, QueueNodeMap queueNodes, Findings found) {
    void run() {
        Set<String> routedTo = queueNodes.queues().stream()
                .flatMap(queue -> queue.destinations(view.server()).stream())
                .collect(Collectors.toSet());
        queueNodes.queues().forEach(queue -> {
            if (!queue.settings().has(Queue.TYPE)) {
                found.warn(
                        queue,
                        "it has no queue_type, so it takes no jobs",
                        qmgrSet(queue, "queue_type=execution,enabled=True,started=True"));
                return;
            }
            if (!queue.isStarted() && isInUse(queue)) {
                found.warn(queue, "it is not started, so its jobs stay in it", "qstart " + queue.name());
            }
            if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false) && !routedTo.contains(queue.name())) {
                found.warn(
                        queue,
                        "it takes jobs only from routing queues, and none leads to it",
                        "add it to a route_destinations, or "
                                + qmgr("unset queue " + queue.name() + " from_route_only"));
            }
            if (queue.is(Queue.Type.ROUTE)) {
                checkDestinations(queue);
            } else if (isInUse(queue)) {
                checkScheduler(queue);
                checkNodes(queue);
            }
        });
    }

    private boolean isInUse(Queue queue) {
        return queue.isEnabled() || view.queueTotals(queue.name()).pending() > 0;
    }

    private void checkScheduler(Queue queue) {
        String partition = queue.partition();
        if (view.schedOf(queue).isEmpty() && !view.server().automationSettings().isAutoSchedEnabled()) {
            found.error(
                    queue,
                    "its partition " + partition + " has no scheduler",
                    qmgr("create sched NAME partition=" + partition + ",scheduling=True") + ", or "
                            + qmgrSet(view.server(), "auto_sched=True"));
        }
    }

    private void checkNodes(Queue queue) {
        if (!queueNodes.usesOnlyOwnNodes(queue)) {
            return;
        }
        List<Node> nodes = queueNodes.nodesOf(queue);
        String partition = queue.partition();
        if (nodes.isEmpty()) {
            String remedy = view.hasNodes(partition)
                    ? "each node of its partition is tied to another queue; " + qmgr("unset node NODE queue")
                    : partition.equals(Partition.DEFAULT)
                            ? "start pbs_mom on a node, or " + qmgrSet(queue, "partition=PARTITION")
                            : qmgr("set node NODE partition=" + partition);
            found.error(queue, "it has no nodes", remedy + ", or qdisable " + queue.name());
        } else if (nodes.stream().noneMatch(Node::isInService)) {
            found.warn(
                    queue,
                    "each of its nodes is down or offline",
                    "see pbsnodes -l; start their moms, or pbsnodes -r NODE");
        }
    }

    private void checkDestinations(Queue queue) {
        for (String name : queue.destinations(view.server())) {
            if (view.queue(name).isEmpty()) {
                found.warn(
                        queue,
                        "its destination " + name + " is no queue of this server",
                        "create it, or " + qmgrSet(queue, "route_destinations-=" + name));
            }
        }
        if (isInUse(queue) && !reachesExecution(queue)) {
            found.error(
                    queue,
                    "no route from it leads to an enabled execution queue",
                    "qenable a destination, or " + qmgrSet(queue, "route_destinations+=QUEUE"));
        }
    }

    private boolean reachesExecution(Queue start) {
        Set<String> seen = new HashSet<>();
        Deque<Queue> ahead = new ArrayDeque<>(List.of(start));
        while (!ahead.isEmpty() && !ahead.peek().is(Queue.Type.EXECUTION)) {
            ahead.remove().destinations(view.server()).stream()
                    .filter(seen::add)
                    .flatMap(name -> view.queue(name).filter(Queue::isEnabled).stream())
                    .forEach(ahead::add);
        }
        return !ahead.isEmpty();
    }
}
