package org.partita.server.machine.auto;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.cluster.Automation;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.state.ClusterState;

/** Turns the groups that never compete into partitions that qmgr would accept now. */
public final class NaturalPartitions {
    private NaturalPartitions() {}

    public static PartitionAdvice advise(ClusterState state) {
        List<Rivalry.Group> found = new Rivalry(state).groups();
        Rivalry.Group home = found.stream()
                .max(Comparator.<Rivalry.Group, Boolean>comparing(group -> hasDefaultQueue(state, group))
                        .thenComparingInt(group -> group.nodes().size()))
                .orElse(null);
        Set<String> taken =
                state.partitions().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        List<PartitionAdvice.Group> groups = new ArrayList<>();
        List<String> directives = new ArrayList<>();
        for (Rivalry.Group group : found) {
            String stays = group.equals(home)
                    ? (hasDefaultQueue(state, group) ? "it has the default queue" : "it is the largest")
                    : anchor(state, group).orElse(null);
            String name = stays == null ? freeName(group.queues().get(0), taken) : null;
            List<String> nodes = group.nodes().stream().map(Node::name).toList();
            groups.add(new PartitionAdvice.Group(group.queues(), nodes, name, stays));
            if (name != null) {
                // Queues go first, since a busy node may only follow its jobs.
                group.queues().forEach(queue -> directives.add("set queue " + queue + " partition = " + name));
                nodes.forEach(node -> directives.add("set node " + node + " partition = " + name));
            }
        }
        if (!directives.isEmpty() && !state.server().automation().startsSchedulers()) {
            directives.add(0, "set server " + Automation.AUTO_SCHED.name() + " = True");
        }
        List<String> notes = Rivalry.commonGround(state)
                .filter(ground -> found.size() > 1)
                .map(ground -> "With " + ground + ", partitions may change which job starts first.")
                .stream()
                .toList();
        return new PartitionAdvice(groups, notes, directives);
    }

    private static boolean hasDefaultQueue(ClusterState state, Rivalry.Group group) {
        return state.server()
                .settings()
                .find(Server.DEFAULT_QUEUE)
                .filter(group.queues()::contains)
                .isPresent();
    }

    /** What keeps a group from moving for now. */
    private static Optional<String> anchor(ClusterState state, Rivalry.Group group) {
        if (group.queues().stream().anyMatch(queue -> state.queueTally(queue).inState('S') > 0)) {
            return Optional.of("it has suspended jobs");
        }
        return group.nodes().stream()
                .flatMap(node -> anchor(state, group, node).stream())
                .findFirst();
    }

    private static Optional<String> anchor(ClusterState state, Rivalry.Group group, Node node) {
        Optional<String> reserved = state.reservations()
                .holding(node)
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

    private static String freeName(String wanted, Set<String> taken) {
        String name = wanted;
        for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
            name = wanted + number;
        }
        return name;
    }
}
