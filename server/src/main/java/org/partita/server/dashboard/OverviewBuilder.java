package org.partita.server.dashboard;

import io.vertx.core.Future;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.state.JobTotals;
import org.partita.core.state.NodeLoad;
import org.partita.core.timer.Timers;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.state.writer.ReadView;

/**
 * Builds the dashboard's overview. The cost grows with the number of nodes and queues, but not with the number of
 * waiting jobs.
 */
public final class OverviewBuilder {
    private static final int MAX_NODES_PER_PARTITION = 1000;

    private final ReadView readView;
    private final SchedLinks scheds;
    private final QueueStartEstimates startEstimates;
    private final RateLimitedTask<ClusterOverview> overviews;

    public OverviewBuilder(ReadView readView, SchedLinks scheds, SchedulerRequests questions, Timers timers) {
        this.readView = readView;
        this.scheds = scheds;
        startEstimates = new QueueStartEstimates(readView, questions, timers);
        overviews = new RateLimitedTask<>(timers, () -> Future.succeededFuture(overview(readView.view())));
    }

    public Future<ClusterOverview> build() {
        return startEstimates.refresh().compose(done -> overviews.nextResult());
    }

    private ClusterOverview overview(ClusterState view) {
        return new ClusterOverview(
                view.server().name(),
                readView.now(),
                ClusterOverview.JobCounts.of(view.serverTotals()),
                partitions(view),
                view.scheds().map(this::scheduler).toList(),
                QueueStartEstimates.ordinaryQueues(view)
                        .map(queue -> queue(view, queue))
                        .toList(),
                loans(view));
    }

    private ClusterOverview.QueueSummary queue(ClusterState view, Queue queue) {
        return new ClusterOverview.QueueSummary(
                queue.name(),
                queue.is(Queue.Type.ROUTE) ? null : queue.partition(),
                ClusterOverview.JobCounts.of(view.queueTotals(queue.name())),
                startEstimates.of(queue));
    }

    private static List<ClusterOverview.PartitionSummary> partitions(ClusterState view) {
        Map<String, List<ClusterOverview.NodeSummary>> nodes = view.nodes()
                .collect(Collectors.groupingBy(
                        Node::partition, Collectors.mapping(node -> node(view, node), Collectors.toList())));
        Map<String, List<JobTotals>> tallies = view.queues()
                .filter(queue -> !queue.is(Queue.Type.ROUTE))
                .collect(Collectors.groupingBy(
                        Queue::partition,
                        Collectors.mapping(queue -> view.queueTotals(queue.name()), Collectors.toList())));
        return view.partitions()
                .filter(name -> nodes.containsKey(name) || tallies.containsKey(name))
                .map(name -> partition(
                        view,
                        name,
                        nodes.getOrDefault(name, List.of()),
                        JobTotals.sum(tallies.getOrDefault(name, List.of()))))
                .toList();
    }

    private static ClusterOverview.PartitionSummary partition(
            ClusterState view, String name, List<ClusterOverview.NodeSummary> nodes, JobTotals jobTotals) {
        return new ClusterOverview.PartitionSummary(
                name,
                view.schedOf(name).map(Sched::name).orElse(null),
                ClusterOverview.JobCounts.of(jobTotals),
                nodes.stream().mapToLong(ClusterOverview.NodeSummary::cpus).sum(),
                nodes.stream().mapToLong(ClusterOverview.NodeSummary::cpusUsed).sum(),
                nodes.stream()
                        .filter(node -> !node.state().isInService())
                        .mapToLong(node -> Math.max(0, node.cpus() - node.cpusUsed()))
                        .sum(),
                nodes.stream()
                        .collect(Collectors.groupingBy(
                                ClusterOverview.NodeSummary::state, TreeMap::new, Collectors.counting())),
                nodes.size() <= MAX_NODES_PER_PARTITION
                        ? nodes
                        : nodes.stream()
                                .sorted(Comparator.comparing(
                                        node -> node.state().isInService()))
                                .limit(MAX_NODES_PER_PARTITION)
                                .toList());
    }

    private static ClusterOverview.NodeSummary node(ClusterState view, Node node) {
        long cpus = node.available().amount(BuiltInResources.NCPUS);
        NodeLoad load = view.nodeLoad(node.name());
        return new ClusterOverview.NodeSummary(
                node.name(),
                state(view, node),
                cpus,
                load.isExclusive() ? cpus : load.assigned().amount(BuiltInResources.NCPUS));
    }

    private static ClusterOverview.NodeState state(ClusterState view, Node node) {
        return switch (node.condition()) {
            case DOWN -> ClusterOverview.NodeState.DOWN;
            case OFFLINE -> ClusterOverview.NodeState.OFFLINE;
            case ASLEEP -> node.isOffline() ? ClusterOverview.NodeState.OFFLINE : ClusterOverview.NodeState.ASLEEP;
            case UP -> stateWhenUp(view, node);
        };
    }

    private static ClusterOverview.NodeState stateWhenUp(ClusterState view, Node node) {
        if (view.loans().nodesLentBy(node.partition()).contains(node.name())) {
            return ClusterOverview.NodeState.LENT;
        }
        if (view.reservations().runningOn(node).findAny().isPresent()) {
            return ClusterOverview.NodeState.RESERVED;
        }
        return view.nodeLoad(node.name()).isIdle() ? ClusterOverview.NodeState.IDLE : ClusterOverview.NodeState.BUSY;
    }

    private ClusterOverview.SchedulerSummary scheduler(Sched sched) {
        ClusterOverview.SchedulerState state = !sched.isScheduling()
                ? ClusterOverview.SchedulerState.PAUSED
                : scheds.isServing(sched.name())
                        ? ClusterOverview.SchedulerState.SCHEDULING
                        : ClusterOverview.SchedulerState.DOWN;
        List<Long> passes = scheds.lastPassMicros(sched.name());
        return new ClusterOverview.SchedulerSummary(
                sched.name(), state, sched.partitions(), passes.isEmpty() ? null : passes.get(passes.size() - 1));
    }

    private static List<ClusterOverview.LoanSummary> loans(ClusterState view) {
        Map<List<String>, ClusterOverview.LoanSummary> byPair = new LinkedHashMap<>();
        for (Job guest : view.loans().guests()) {
            String borrower = view.queueOf(guest).partition();
            Placement placement = guest.activeRun().orElseThrow().placement();
            for (String lender : placement.lenders()) {
                long cpus = Placement.takenBy(placement.parts().stream()
                                .filter(part -> lender.equals(part.lender()))
                                .toList())
                        .amount(BuiltInResources.NCPUS);
                byPair.merge(
                        List.of(lender, borrower),
                        new ClusterOverview.LoanSummary(lender, borrower, 1, cpus),
                        (a, b) -> new ClusterOverview.LoanSummary(
                                lender, borrower, a.jobs() + b.jobs(), a.cpus() + b.cpus()));
            }
        }
        return List.copyOf(byPair.values());
    }
}
