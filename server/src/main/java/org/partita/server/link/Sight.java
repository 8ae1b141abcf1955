package org.partita.server.link;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Duty;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.job.Placement;
import org.partita.core.limit.Family;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * What decides which nodes and jobs a scheduler sees.
 *
 * @param countsOthers whether budgets, resources of the server, or limits that span partitions make it count every running job
 * @param lenders the partitions that its jobs may borrow from
 * @param maintained the nodes of the maintenance reservations whose jobs it starts
 */
record Sight(Set<String> partitions, Duty duty, boolean countsOthers, Set<String> lenders, Set<String> maintained) {

    static Sight of(ClusterState view, Sched sched) {
        List<String> own = sched.partitions();
        boolean borrows =
                own.stream().anyMatch(partition -> view.lending(partition).borrows());
        return new Sight(
                Set.copyOf(own),
                sched.duty(),
                !view.budgets().isEmpty()
                        || view.server().settings().has(Server.RESOURCES_AVAILABLE)
                        || view.quotas().spansPartitions(Family.RUN)
                        || view.quotas().spansPartitions(Family.RUN_SOFT),
                view.partitions()
                        .filter(partition -> borrows && view.lending(partition).lends())
                        .collect(Collectors.toSet()),
                view.reservations().all().stream()
                        .filter(reservation -> reservation.isMaintenance() && own.contains(reservation.partition()))
                        .flatMap(reservation -> reservation.timetable().parts())
                        .map(Placement.Part::node)
                        .collect(Collectors.toSet()));
    }

    static boolean mayDependOn(Change change) {
        return !(change instanceof Change.OfJob
                || change instanceof Change.OfBooks
                || (change instanceof Change.Put put && put.object() instanceof Node));
    }

    boolean serves(Queue queue) {
        return queue.runsIn(partitions) && duty.covers(queue.name());
    }

    /** Whether its own jobs can be there without borrowing. */
    boolean plansOn(Node node) {
        return partitions.contains(node.partition()) || maintained.contains(node.name());
    }

    boolean shows(Node node) {
        return plansOn(node) || lenders.contains(node.partition());
    }
}
