package org.partita.server.overview;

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
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Load;
import org.partita.core.state.Tally;
import org.partita.server.link.Alarms;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedQuestions;
import org.partita.server.writer.Writer;

/** Makes the overview. Its work grows with nodes and queues, and not with the jobs that wait. */
public final class Surveyor {
    private static final int MOST_NODES_A_PARTITION = 1000;

    private final Writer writer;
    private final SchedLinks scheds;
    private final FreeSlots slots;
    private final Paced<Overview> overviews;

    public Surveyor(Writer writer, SchedLinks scheds, SchedQuestions questions, Alarms alarms) {
        this.writer = writer;
        this.scheds = scheds;
        slots = new FreeSlots(writer, questions, alarms);
        overviews = new Paced<>(alarms, () -> Future.succeededFuture(overview(writer.view())));
    }

    public Future<Overview> survey() {
        return slots.refresh().compose(done -> overviews.next());
    }

    private Overview overview(ClusterState view) {
        return new Overview(
                view.server().name(),
                writer.now(),
                Overview.JobCounts.of(view.serverTally()),
                partitions(view),
                view.scheds().map(this::scheduler).toList(),
                FreeSlots.queues(view).map(queue -> queue(view, queue)).toList(),
                loans(view));
    }

    private Overview.QueueSummary queue(ClusterState view, Queue queue) {
        return new Overview.QueueSummary(
                queue.name(),
                queue.is(Queue.Type.ROUTE) ? null : queue.partition(),
                Overview.JobCounts.of(view.queueTally(queue.name())),
                slots.of(queue));
    }

    private static List<Overview.PartitionSummary> partitions(ClusterState view) {
        Map<String, List<Overview.NodeSummary>> nodes = view.nodes()
                .collect(Collectors.groupingBy(
                        Node::partition, Collectors.mapping(node -> node(view, node), Collectors.toList())));
        Map<String, List<Tally>> tallies = view.queues()
                .filter(queue -> !queue.is(Queue.Type.ROUTE))
                .collect(Collectors.groupingBy(
                        Queue::partition,
                        Collectors.mapping(queue -> view.queueTally(queue.name()), Collectors.toList())));
        return view.partitions()
                .filter(name -> nodes.containsKey(name) || tallies.containsKey(name))
                .map(name -> partition(
                        view,
                        name,
                        nodes.getOrDefault(name, List.of()),
                        Tally.of(tallies.getOrDefault(name, List.of()))))
                .toList();
    }

    private static Overview.PartitionSummary partition(
            ClusterState view, String name, List<Overview.NodeSummary> nodes, Tally tally) {
        return new Overview.PartitionSummary(
                name,
                view.schedOf(name).map(Sched::name).orElse(null),
                Overview.JobCounts.of(tally),
                nodes.stream().mapToLong(Overview.NodeSummary::cpus).sum(),
                nodes.stream().mapToLong(Overview.NodeSummary::cpusUsed).sum(),
                nodes.stream()
                        .filter(node -> !node.state().isInService())
                        .mapToLong(node -> Math.max(0, node.cpus() - node.cpusUsed()))
                        .sum(),
                nodes.stream()
                        .collect(Collectors.groupingBy(
                                Overview.NodeSummary::state, TreeMap::new, Collectors.counting())),
                nodes.size() <= MOST_NODES_A_PARTITION
                        ? nodes
                        : nodes.stream()
                                .sorted(Comparator.comparing(
                                        node -> node.state().isInService()))
                                .limit(MOST_NODES_A_PARTITION)
                                .toList());
    }

    private static Overview.NodeSummary node(ClusterState view, Node node) {
        long cpus = node.available().amount(BuiltIn.NCPUS);
        Load load = view.nodeLoad(node.name());
        return new Overview.NodeSummary(
                node.name(),
                state(view, node),
                cpus,
                load.isExclusive() ? cpus : load.assigned().amount(BuiltIn.NCPUS));
    }

    private static Overview.NodeState state(ClusterState view, Node node) {
        return switch (node.condition()) {
            case DOWN -> Overview.NodeState.DOWN;
            case OFFLINE -> Overview.NodeState.OFFLINE;
            case ASLEEP -> node.isOffline() ? Overview.NodeState.OFFLINE : Overview.NodeState.ASLEEP;
            case UP -> use(view, node);
        };
    }

    private static Overview.NodeState use(ClusterState view, Node node) {
        if (view.loans().nodesLentBy(node.partition()).contains(node.name())) {
            return Overview.NodeState.LENT;
        }
        if (view.reservations().runningOn(node).findAny().isPresent()) {
            return Overview.NodeState.RESERVED;
        }
        return view.nodeLoad(node.name()).isIdle() ? Overview.NodeState.IDLE : Overview.NodeState.BUSY;
    }

    private Overview.SchedulerSummary scheduler(Sched sched) {
        Overview.SchedulerState state = !sched.isScheduling()
                ? Overview.SchedulerState.PAUSED
                : scheds.isServing(sched.name()) ? Overview.SchedulerState.SCHEDULING : Overview.SchedulerState.DOWN;
        List<Long> passes = scheds.lastPassMicros(sched.name());
        return new Overview.SchedulerSummary(
                sched.name(), state, sched.partitions(), passes.isEmpty() ? null : passes.get(passes.size() - 1));
    }

    private static List<Overview.Loan> loans(ClusterState view) {
        Map<List<String>, Overview.Loan> byPair = new LinkedHashMap<>();
        for (Job guest : view.loans().guests()) {
            String borrower = view.queueOf(guest).partition();
            Placement placement = guest.activeRun().orElseThrow().placement();
            for (String lender : placement.lenders()) {
                long cpus = Placement.takenBy(placement.parts().stream()
                                .filter(part -> lender.equals(part.lender()))
                                .toList())
                        .amount(BuiltIn.NCPUS);
                byPair.merge(
                        List.of(lender, borrower),
                        new Overview.Loan(lender, borrower, 1, cpus),
                        (a, b) -> new Overview.Loan(lender, borrower, a.jobs() + b.jobs(), a.cpus() + b.cpus()));
            }
        }
        return List.copyOf(byPair.values());
    }
}
