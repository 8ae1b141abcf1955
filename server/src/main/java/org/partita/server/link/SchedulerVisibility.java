package org.partita.server.link;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.SchedulerRole;
import org.partita.core.cluster.Server;
import org.partita.core.job.Placement;
import org.partita.core.limit.LimitKind;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * The settings that decide which nodes and jobs a scheduler sees.
 *
 * @param seesAllRunningJobs whether budgets, server-wide resources or limits that span partitions make it count every
 *     running job
 * @param lenders the partitions that its jobs may borrow from
 * @param maintenanceNodes the nodes of the maintenance reservations whose jobs it starts
 */
record SchedulerVisibility(
        Set<String> partitions,
        SchedulerRole schedulerRole,
        boolean seesAllRunningJobs,
        Set<String> lenders,
        Set<String> maintenanceNodes) {

    static SchedulerVisibility of(ClusterState view, Sched sched) {
        List<String> own = sched.partitions();
        boolean borrows =
                own.stream().anyMatch(partition -> view.lending(partition).isBorrowingEnabled());
        return new SchedulerVisibility(
                Set.copyOf(own),
                sched.duty(),
                !view.budgets().isEmpty()
                        || view.server().settings().has(Server.RESOURCES_AVAILABLE)
                        || view.quotas().spansPartitions(LimitKind.RUN)
                        || view.quotas().spansPartitions(LimitKind.RUN_SOFT),
                view.partitions()
                        .filter(partition -> borrows && view.lending(partition).isLendingEnabled())
                        .collect(Collectors.toSet()),
                view.reservations().all().stream()
                        .filter(reservation -> reservation.isMaintenance() && own.contains(reservation.partition()))
                        .flatMap(reservation -> reservation.timetable().parts())
                        .map(Placement.Part::node)
                        .collect(Collectors.toSet()));
    }

    static boolean mayBeAffectedBy(Change change) {
        return !(change instanceof Change.OfJob
                || change instanceof Change.OfUsage
                || (change instanceof Change.PutObject putObject && putObject.object() instanceof Node));
    }

    boolean serves(Queue queue) {
        return queue.runsIn(partitions) && schedulerRole.covers(queue.name());
    }

    /** Returns whether the scheduler's own jobs can run on the node without borrowing it. */
    boolean plansOn(Node node) {
        return partitions.contains(node.partition()) || maintenanceNodes.contains(node.name());
    }

    boolean isVisible(Node node) {
        return plansOn(node) || lenders.contains(node.partition());
    }
}
