package org.partita.server.check;

import static org.partita.core.api.CheckReport.Level.ERROR;
import static org.partita.core.api.CheckReport.Level.WARNING;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.state.ClusterState;

/** Checks that a job can get into each queue, and out of it. */
record QueueCheck(ClusterState view, Layout layout, Consumer<Finding> found) {
    void run() {
        Set<String> routedTo = layout.queues()
                .flatMap(queue -> queue.destinations(view.server()).stream())
                .collect(Collectors.toSet());
        layout.queues().forEach(queue -> {
            String subject = Words.subject(queue);
            if (!queue.settings().has(Queue.TYPE)) {
                found.accept(WARNING.about(
                        subject,
                        "it has no queue_type, so it takes no jobs",
                        Words.set(queue, "queue_type=execution,enabled=True,started=True")));
                return;
            }
            if (!queue.isStarted() && isInUse(queue)) {
                found.accept(
                        WARNING.about(subject, "it is not started, so its jobs stay in it", "qstart " + queue.name()));
            }
            if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false) && !routedTo.contains(queue.name())) {
                found.accept(WARNING.about(
                        subject,
                        "it takes jobs only from routing queues, and none leads to it",
                        "add it to a route_destinations, or " + Words.qmgr("unset " + subject + " from_route_only")));
            }
            if (queue.is(Queue.Type.ROUTE)) {
                destinations(queue);
            } else if (isInUse(queue)) {
                scheduler(queue);
                nodes(queue);
            }
        });
    }

    private boolean isInUse(Queue queue) {
        return queue.isEnabled() || view.queueTally(queue.name()).pending() > 0;
    }

    private void scheduler(Queue queue) {
        String partition = queue.partition();
        if (view.schedOf(queue).isEmpty() && !view.server().automation().startsSchedulers()) {
            found.accept(ERROR.about(
                    Words.subject(queue),
                    "its partition " + partition + " has no scheduler",
                    Words.qmgr("create sched NAME partition=" + partition + ",scheduling=True") + ", or "
                            + Words.set(view.server(), "auto_sched=True")));
        }
    }

    private void nodes(Queue queue) {
        if (!layout.isConfined(queue)) {
            return;
        }
        List<Node> nodes = layout.nodesOf(queue);
        String partition = queue.partition();
        if (nodes.isEmpty()) {
            String remedy = view.hasNodes(partition)
                    ? "each node of its partition is tied to another queue; " + Words.qmgr("unset node NODE queue")
                    : partition.equals(Partition.DEFAULT)
                            ? "start pbs_mom on a node, or " + Words.set(queue, "partition=PARTITION")
                            : Words.qmgr("set node NODE partition=" + partition);
            found.accept(
                    ERROR.about(Words.subject(queue), "it has no nodes", remedy + ", or qdisable " + queue.name()));
        } else if (nodes.stream().noneMatch(Node::isInService)) {
            found.accept(WARNING.about(
                    Words.subject(queue),
                    "each of its nodes is down or offline",
                    "see pbsnodes -l; start their moms, or pbsnodes -r NODE"));
        }
    }

    private void destinations(Queue queue) {
        queue.destinations(view.server()).stream()
                .filter(name -> view.queue(name).isEmpty())
                .forEach(name -> found.accept(WARNING.about(
                        Words.subject(queue),
                        "its destination " + name + " is no queue of this server",
                        "create it, or " + Words.set(queue, "route_destinations-=" + name))));
        if (isInUse(queue) && !reachesExecution(queue)) {
            found.accept(ERROR.about(
                    Words.subject(queue),
                    "no route from it leads to an enabled execution queue",
                    "qenable a destination, or " + Words.set(queue, "route_destinations+=QUEUE")));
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
