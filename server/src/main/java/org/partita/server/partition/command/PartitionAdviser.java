package org.partita.server.partition.command;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AutomationSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.state.ClusterState;
import org.partita.server.partition.command.QueueOverlap.Group;

/**
 * Suggests a partition for each group of queues and nodes that never competes with the others, as directives that qmgr
 * would accept now.
 */
public final class PartitionAdviser {
    private PartitionAdviser() {}

    public static PartitionAdvice advise(ClusterState state) {
        List<Group> found = new QueueOverlap(state).groups();
        Group defaultGroup = found.stream()
                .max(Comparator.<Group, Boolean>comparing(group -> hasDefaultQueue(state, group))
                        .thenComparingInt(group -> group.nodes().size()))
                .orElse(null);
        Set<String> taken =
                state.partitions().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        List<PartitionAdvice.Group> groups = new ArrayList<>();
        List<String> directives = new ArrayList<>();
        for (Group group : found) {
            String stays = group.equals(defaultGroup)
                    ? (hasDefaultQueue(state, group) ? "it has the default queue" : "it is the largest")
                    : reasonToStay(state, group).orElse(null);
            String name = stays == null ? unusedName(group.queues().get(0), taken) : null;
            List<String> nodes = group.nodes().stream().map(Node::name).toList();
            groups.add(new PartitionAdvice.Group(group.queues(), nodes, name, stays));
            if (name != null) {
                // Queues move first, because a busy node may only move to the partition of its jobs' queues.
                group.queues().forEach(queue -> directives.add("set queue " + queue + " partition = " + name));
                nodes.forEach(node -> directives.add("set node " + node + " partition = " + name));
            }
        }
        if (!directives.isEmpty() && !state.server().automationSettings().isAutoSchedEnabled()) {
            directives.add(0, "set server " + AutomationSettings.AUTO_SCHED.name() + " = True");
        }
        List<String> notes = QueueOverlap.sharedConstraint(state)
                .filter(constraint -> found.size() > 1)
                .map(constraint -> "With " + constraint + ", partitions may change which job starts first.")
                .stream()
                .toList();
        return new PartitionAdvice(groups, notes, directives);
    }

    private static boolean hasDefaultQueue(ClusterState state, Group group) {
        Settings server = state.server().settings();
        return server.find(Server.DEFAULT_QUEUE)
                .filter(group.queues()::contains)
                .isPresent();
    }

    /** Returns why a group cannot move to a new partition now. */
    private static Optional<String> reasonToStay(ClusterState state, Group group) {
        if (group.queues().stream().anyMatch(queue -> state.queueTotals(queue).inState('S') > 0)) {
            return Optional.of("it has suspended jobs");
        }
        return group.nodes().stream()
                .flatMap(node -> reasonToStay(state, group, node).stream())
                .findFirst();
    }

    private static Optional<String> reasonToStay(ClusterState state, Group group, Node node) {
        Optional<String> reserved = state.reservations()
                .onNode(node)
                .filter(reservation -> !reservation.isMaintenance())
                .map(reservation -> "is in reservation " + reservation.queue())
                .findFirst();
        return reserved.or(() -> state.jobsOn(node.name()).stream()
                        .filter(job -> !group.queues().contains(job.queue()))
                        .map(job -> "runs a job of queue " + job.queue())
                        .findFirst())
                .or(() -> node.queue()
                        .filter(queue -> !group.queues().contains(queue))
                        .map(queue -> "is tied to queue " + queue))
                .map(what -> "node " + node.name() + " " + what);
    }

    private static String unusedName(String wanted, Set<String> taken) {
        String name = wanted;
        for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
            name = wanted + number;
        }
        return name;
    }
}
