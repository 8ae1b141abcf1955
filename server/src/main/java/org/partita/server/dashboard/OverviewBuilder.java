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
import org.partita.server.dashboard.ClusterOverview.JobCounts;
import org.partita.server.dashboard.ClusterOverview.LoanSummary;
import org.partita.server.dashboard.ClusterOverview.NodeState;
import org.partita.server.dashboard.ClusterOverview.NodeSummary;
import org.partita.server.dashboard.ClusterOverview.PartitionSummary;
import org.partita.server.dashboard.ClusterOverview.QueueSummary;
import org.partita.server.dashboard.ClusterOverview.SchedulerState;
import org.partita.server.dashboard.ClusterOverview.SchedulerSummary;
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
                JobCounts.of(view.serverTotals()),
                partitions(view),
                view.scheds().map(this::scheduler).toList(),
                QueueStartEstimates.ordinaryQueues(view)
                        .map(queue -> queue(view, queue))
                        .toList(),
                loans(view));
    }

    private QueueSummary queue(ClusterState view, Queue queue) {
        return new QueueSummary(
                queue.name(),
                queue.is(Queue.Type.ROUTE) ? null : queue.partition(),
                JobCounts.of(view.queueTotals(queue.name())),
                startEstimates.of(queue));
    }

    private static List<PartitionSummary> partitions(ClusterState view) {
        Map<String, List<NodeSummary>> nodes = view.nodes()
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

    private static PartitionSummary partition(
            ClusterState view, String name, List<NodeSummary> nodes, JobTotals totals) {
        String scheduler = view.schedOf(name).map(Sched::name).orElse(null);
        long cpus = 0;
        long used = 0;
        long out = 0;
        Map<NodeState, Long> counts = new TreeMap<>();
        for (NodeSummary node : nodes) {
            cpus += node.cpus();
            used += node.cpusUsed();
            out += node.state().isInService() ? 0 : Math.max(0, node.cpus() - node.cpusUsed());
            counts.merge(node.state(), 1L, Long::sum);
        }
        List<NodeSummary> shown = nodes.size() <= MAX_NODES_PER_PARTITION
                ? nodes
                : nodes.stream()
                        .sorted(Comparator.comparing(node -> node.state().isInService()))
                        .limit(MAX_NODES_PER_PARTITION)
                        .toList();
        return new PartitionSummary(name, scheduler, JobCounts.of(totals), cpus, used, out, counts, shown);
    }

    private static NodeSummary node(ClusterState view, Node node) {
        long cpus = node.available().amount(BuiltInResources.NCPUS);
        NodeLoad load = view.nodeLoad(node.name());
        long used = load.isExclusive() ? cpus : load.assigned().amount(BuiltInResources.NCPUS);
        return new NodeSummary(node.name(), state(view, node), cpus, used);
    }

    private static NodeState state(ClusterState view, Node node) {
        return switch (node.condition()) {
            case DOWN -> NodeState.DOWN;
            case OFFLINE -> NodeState.OFFLINE;
            case ASLEEP -> node.isOffline() ? NodeState.OFFLINE : NodeState.ASLEEP;
            case UP -> stateWhenUp(view, node);
        };
    }

    private static NodeState stateWhenUp(ClusterState view, Node node) {
        if (view.loans().nodesLentBy(node.partition()).contains(node.name())) {
            return NodeState.LENT;
        }
        if (view.reservations().runningOn(node).findAny().isPresent()) {
            return NodeState.RESERVED;
        }
        return view.nodeLoad(node.name()).isIdle() ? NodeState.IDLE : NodeState.BUSY;
    }

    private SchedulerSummary scheduler(Sched sched) {
        SchedulerState state = !sched.isScheduling()
                ? SchedulerState.PAUSED
                : scheds.isServing(sched.name()) ? SchedulerState.SCHEDULING : SchedulerState.DOWN;
        List<Long> passes = scheds.lastPassMicros(sched.name());
        return new SchedulerSummary(
                sched.name(), state, sched.partitions(), passes.isEmpty() ? null : passes.get(passes.size() - 1));
    }

    private static List<LoanSummary> loans(ClusterState view) {
        Map<List<String>, LoanSummary> byPair = new LinkedHashMap<>();
        for (Job guest : view.loans().guests()) {
            String borrower = view.queueOf(guest).partition();
            Placement placement = guest.activeRun().orElseThrow().placement();
            for (String lender : placement.lenders()) {
                long cpus = placement.parts().stream()
                        .filter(part -> lender.equals(part.lender()))
                        .mapToLong(part -> part.taken().amount(BuiltInResources.NCPUS))
                        .sum();
                byPair.merge(
                        List.of(lender, borrower),
                        new LoanSummary(lender, borrower, 1, cpus),
                        (a, b) -> new LoanSummary(lender, borrower, a.jobs() + b.jobs(), a.cpus() + b.cpus()));
            }
        }
        return List.copyOf(byPair.values());
    }
}
