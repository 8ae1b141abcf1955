package org.partita.server.config.check;

import static org.partita.core.api.ConfigCheckReport.Level.ERROR;
import static org.partita.core.api.ConfigCheckReport.Level.WARNING;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.partita.core.api.ConfigCheckReport.Finding;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.state.ClusterState;

/** Checks that jobs can enter each queue, and can then be started or routed onward. */
record QueueConfigCheck(ClusterState view, QueueNodeMap queueNodes, Consumer<Finding> found) {
    void run() {
        Set<String> routedTo = queueNodes
                .queues()
                .flatMap(queue -> queue.destinations(view.server()).stream())
                .collect(Collectors.toSet());
        queueNodes.queues().forEach(queue -> {
            String subject = FindingText.subject(queue);
            if (!queue.settings().has(Queue.TYPE)) {
                found.accept(WARNING.finding(
                        subject,
                        "it has no queue_type, so it takes no jobs",
                        FindingText.qmgrSet(queue, "queue_type=execution,enabled=True,started=True")));
                return;
            }
            if (!queue.isStarted() && isInUse(queue)) {
                found.accept(WARNING.finding(
                        subject, "it is not started, so its jobs stay in it", "qstart " + queue.name()));
            }
            if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false) && !routedTo.contains(queue.name())) {
                found.accept(WARNING.finding(
                        subject,
                        "it takes jobs only from routing queues, and none leads to it",
                        "add it to a route_destinations, or "
                                + FindingText.qmgr("unset " + subject + " from_route_only")));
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
            found.accept(ERROR.finding(
                    FindingText.subject(queue),
                    "its partition " + partition + " has no scheduler",
                    FindingText.qmgr("create sched NAME partition=" + partition + ",scheduling=True") + ", or "
                            + FindingText.qmgrSet(view.server(), "auto_sched=True")));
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
                    ? "each node of its partition is tied to another queue; "
                            + FindingText.qmgr("unset node NODE queue")
                    : partition.equals(Partition.DEFAULT)
                            ? "start pbs_mom on a node, or " + FindingText.qmgrSet(queue, "partition=PARTITION")
                            : FindingText.qmgr("set node NODE partition=" + partition);
            found.accept(ERROR.finding(
                    FindingText.subject(queue), "it has no nodes", remedy + ", or qdisable " + queue.name()));
        } else if (nodes.stream().noneMatch(Node::isInService)) {
            found.accept(WARNING.finding(
                    FindingText.subject(queue),
                    "each of its nodes is down or offline",
                    "see pbsnodes -l; start their moms, or pbsnodes -r NODE"));
        }
    }

    private void checkDestinations(Queue queue) {
        queue.destinations(view.server()).stream()
                .filter(name -> view.queue(name).isEmpty())
                .forEach(name -> found.accept(WARNING.finding(
                        FindingText.subject(queue),
                        "its destination " + name + " is no queue of this server",
                        "create it, or " + FindingText.qmgrSet(queue, "route_destinations-=" + name))));
        if (isInUse(queue) && !reachesExecution(queue)) {
            found.accept(ERROR.finding(
                    FindingText.subject(queue),
                    "no route from it leads to an enabled execution queue",
                    "qenable a destination, or " + FindingText.qmgrSet(queue, "route_destinations+=QUEUE")));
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
