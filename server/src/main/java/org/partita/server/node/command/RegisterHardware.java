package org.partita.server.node.command;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.PowerState;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.config.command.NodeConfigRules;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Records the hardware that a mom reports on its node and vnodes, and marks them up. Replies with the node. */
public record RegisterHardware(String mom, NodeHardware hardware) implements StateCommand<Node> {
    @Override
    public Node decide(Transaction transaction) {
        ClusterState state = transaction.state();
        if (hasGpus() && state.catalog().find(NodeHardware.NGPUS).isEmpty()) {
            ResourceDef gpus = new ResourceDef(NodeHardware.NGPUS, ResourceType.LONG, "hn");
            transaction.put(CustomResource.fromBuiltIn(gpus), ChangeAction.CREATED, new Actor.ByMom(mom));
        }
        List<String> earlier = state.node(mom)
                .map(Node::hardware)
                .map(NodeHardware::vnodeNames)
                .orElse(List.of());
        boolean hasSameVnodes = earlier.equals(hardware.vnodeNames());
        Node node = registerNode(transaction, mom, hardware, hasSameVnodes);
        hardware.vnodes()
                .forEach(vnode -> registerNode(transaction, vnode.name(), hardware.forVnode(vnode), hasSameVnodes));
        // A vnode that the mom no longer reports is kept, and marked down.
        earlier.stream()
                .filter(name -> !hardware.vnodeNames().contains(name))
                .flatMap(name -> state.node(name).stream())
                .filter(gone -> gone.condition() != Node.Condition.DOWN)
                .toList()
                .forEach(gone -> transaction.put(
                        gone.disconnected(transaction.now()).with(PowerState.AWAKE),
                        ChangeAction.WENT_DOWN,
                        Actor.SERVER));
        return node;
    }

    private Node registerNode(Transaction transaction, String name, NodeHardware found, boolean hasSameVnodes) {
        Node before = transaction.state().node(name).orElseGet(() -> NodeConfigRules.newNode(name, transaction.now()));
        Node after = before.connected(withExpectedGpus(before, found, hasSameVnodes), transaction.now());
        if (!after.equals(before)) {
            transaction.put(after, before.up() ? ChangeAction.CHANGED : ChangeAction.CAME_UP, new Actor.ByMom(mom));
        }
        return after;
    }

    /**
     * A mom that starts with a GPU missing cannot know about it. The node therefore remembers the highest count, until
     * an admin sets ngpus.
     */
    private NodeHardware withExpectedGpus(Node before, NodeHardware found, boolean hasSameVnodes) {
        NodeHardware.DeviceCounts had = before.hardware() == null
                ? NodeHardware.DeviceCounts.NONE
                : before.hardware().equipment();
        if (!hasGpus() && !had.hasGpuDevices()) {
            return found;
        }
        boolean remembers = hasSameVnodes
                && !before.settings().resources(Node.RESOURCES_AVAILABLE).has(NodeHardware.NGPUS);
        NodeHardware.DeviceCounts has = found.equipment();
        return found.with(
                has.withGpus(has.gpus(), Math.max(has.maxGpus(), remembers ? had.maxGpus() : 0)), found.vnodes());
    }

    private boolean hasGpus() {
        return Stream.concat(
                        Stream.of(hardware.equipment()),
                        hardware.vnodes().stream().map(NodeHardware.Vnode::equipment))
                .anyMatch(NodeHardware.DeviceCounts::hasGpuDevices);
    }
}
