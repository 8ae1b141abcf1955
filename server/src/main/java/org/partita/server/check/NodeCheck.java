package org.partita.server.check;

import static org.partita.core.api.CheckReport.Level.WARNING;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodeFit;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** Finds nodes that get no work or promise too much, and rules that cover none. Like nodes make one finding. */
record NodeCheck(ClusterState view, Layout layout, Consumer<Finding> found) {
    void run() {
        report(
                view.nodes().filter(node -> node.hardware() == null && !node.isOffline()),
                "no mom of that name has ever connected",
                "start pbs_mom there, or " + Words.qmgr("delete node NODE"));
        report(
                markedBy(by -> !by.equals(OfflineMarks.FAILED_STARTS)),
                "kept offline by a hook",
                "pbsnodes NODE shows why, in offline_by; mend that, or pbsnodes -r NODE");
        report(
                markedBy(OfflineMarks.FAILED_STARTS::equals),
                "offline because several jobs failed to start there",
                "pbsnodes NODE shows why, in offline_by; mend that, and then pbsnodes -r NODE");
        report(
                view.nodes().filter(NodeCheck::overstatesMemory),
                "resources_available.mem is more than the mom found, so jobs can run out of memory",
                Words.qmgr("unset node NODE resources_available.mem"));
        report(
                layout.groups().stream().filter(group -> !isUsed(group.get(0))).flatMap(List::stream),
                "no execution queue runs jobs there",
                Words.qmgr("set queue QUEUE partition=PARTITION") + ", or give the node another partition or queue");
        view.nodes()
                .flatMap(node -> node.advice().refused().stream())
                .distinct()
                .forEach(refusal -> report(
                        view.nodes().filter(node -> node.advice().refused().contains(refusal)),
                        refusal,
                        "do that, and take the line out of mom_priv/config"));
        view.all(Kind.ACCESS).forEach(this::rule);
    }

    private Stream<Node> markedBy(Predicate<String> source) {
        return view.nodes()
                .filter(node ->
                        OfflineMarks.on(node).reasons().keySet().stream().anyMatch(source));
    }

    private static boolean overstatesMemory(Node node) {
        Hardware hardware = node.hardware();
        return hardware != null
                && node.settings().resources(Node.RESOURCES_AVAILABLE).amount(BuiltIn.MEM) > hardware.memBytes();
    }

    /** auto_route makes a queue for a partition that has none. */
    private boolean isUsed(Node node) {
        return LoanFit.isLendable(view, node)
                || (view.server().automation().routesJobs() && node.queue().isEmpty())
                || layout.queues()
                        .anyMatch(queue -> queue.is(Queue.Type.EXECUTION) && NodeFit.serves(view, node, queue));
    }

    private void rule(Configured rule) {
        Resources wanted = rule.settings().resources(AccessRule.NODES_WITH);
        if (wanted.isEmpty()
                || view.nodes()
                        .allMatch(node ->
                                NodeFit.mismatch(node.available(), wanted).isPresent())) {
            found.accept(WARNING.about(
                    Words.subject(rule),
                    "it covers no node, so it keeps nobody out",
                    Words.set(rule, "nodes_with.RESOURCE=VALUE") + ", with a value that the nodes offer"));
        }
    }

    private void report(Stream<Node> nodes, String problem, String remedy) {
        List<String> names = nodes.map(Node::name).toList();
        if (!names.isEmpty()) {
            found.accept(WARNING.about(Words.some("node", names, names.size()), problem, remedy));
        }
    }
}
