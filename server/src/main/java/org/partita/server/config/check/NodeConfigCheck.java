package org.partita.server.config.check;

import static org.partita.server.config.check.Findings.qmgr;
import static org.partita.server.config.check.Findings.qmgrSet;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.api.ConfigCheckReport;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodeFit;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Finds nodes that get no work or offer more than they have, and access rules that cover no node. Nodes with the same
 * problem make one finding.
 */
record NodeConfigCheck(ClusterState view, QueueNodeMap queueNodes, Findings found) {
    void run() {
        report(
                view.nodes().filter(node -> node.hardware() == null && !node.isOffline()),
                "no mom of that name has ever connected",
                "start pbs_mom there, or " + qmgr("delete node NODE"));
        report(
                offlinedBy(by -> !by.equals(OfflineReasons.FAILED_STARTS)),
                "kept offline by a hook",
                "pbsnodes NODE shows why, in offline_by; mend that, or pbsnodes -r NODE");
        report(
                offlinedBy(OfflineReasons.FAILED_STARTS::equals),
                "offline because several jobs failed to start there",
                "pbsnodes NODE shows why, in offline_by; mend that, and then pbsnodes -r NODE");
        report(
                view.nodes().filter(NodeConfigCheck::overstatesMemory),
                "resources_available.mem is more than the mom found, so jobs can run out of memory",
                qmgr("unset node NODE resources_available.mem"));
        report(
                queueNodes.nodeGroups().stream()
                        .filter(group -> !isUsed(group.get(0)))
                        .flatMap(List::stream),
                "no execution queue runs jobs there",
                qmgr("set queue QUEUE partition=PARTITION") + ", or give the node another partition or queue");
        view.nodes()
                .flatMap(node -> node.advice().refused().stream())
                .distinct()
                .forEach(refusal -> report(
                        view.nodes().filter(node -> node.advice().refused().contains(refusal)),
                        refusal,
                        "do that, and take the line out of mom_priv/config"));
        view.all(ObjectKind.ACCESS).forEach(this::checkAccessRule);
    }

    private Stream<Node> offlinedBy(Predicate<String> source) {
        return view.nodes()
                .filter(node ->
                        OfflineReasons.on(node).reasons().keySet().stream().anyMatch(source));
    }

    private static boolean overstatesMemory(Node node) {
        NodeHardware hardware = node.hardware();
        return hardware != null
                && node.settings().resources(Node.RESOURCES_AVAILABLE).amount(BuiltInResources.MEM)
                        > hardware.memBytes();
    }

    /**
     * Under auto_route a node with no queue counts as used, because the server creates a queue for a partition that has
     * none.
     */
    private boolean isUsed(Node node) {
        return LoanFit.isLendable(view, node)
                || (view.server().automationSettings().isAutoRouteEnabled()
                        && node.queue().isEmpty())
                || queueNodes.queues().stream()
                        .anyMatch(queue -> queue.is(Queue.Type.EXECUTION) && NodeFit.serves(view, node, queue));
    }

    private void checkAccessRule(ConfigObject rule) {
        Resources wanted = rule.settings().resources(AccessRule.NODES_WITH);
        if (wanted.isEmpty()
                || view.nodes()
                        .allMatch(node ->
                                NodeFit.mismatch(node.available(), wanted).isPresent())) {
            found.warn(
                    rule,
                    "it covers no node, so it keeps nobody out",
                    qmgrSet(rule, "nodes_with.RESOURCE=VALUE") + ", with a value that the nodes offer");
        }
    }

    private void report(Stream<Node> nodes, String problem, String remedy) {
        List<String> names = nodes.map(Node::name).toList();
        if (!names.isEmpty()) {
            found.add(ConfigCheckReport.Level.WARNING, Findings.nameList("node", names, names.size()), problem, remedy);
        }
    }
}
