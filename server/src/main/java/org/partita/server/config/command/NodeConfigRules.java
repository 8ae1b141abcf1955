package org.partita.server.config.command;

import static org.partita.server.config.command.ConfigRules.hasChanged;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.PowerState;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Validates nodes. A node's queue must be in the node's partition, and a busy node can move only to the partition of
 * its jobs' queues.
 */
public final class NodeConfigRules implements ConfigRules<Node> {
    NodeConfigRules() {}

    /** Creates a node that has never connected. Refuses a malformed name. */
    public static Node newNode(String name, long now) {
        if (!name.matches("\\w[\\w.\\[\\]-]{0,254}")) {
            throw ErrorCode.BAD_VALUE.because("a node's name is made of letters, digits and _.-[]");
        }
        return Node.neverConnected(name, now);
    }

    @Override
    public Node create(Transaction transaction, String name) {
        if (transaction.state().nodeIgnoringCase(name).isPresent()) {
            throw ErrorCode.NODE_EXISTS.refusal();
        }
        return newNode(name, transaction.now());
    }

    /** Setting a node's state by hand clears the offline reasons that hooks gave, until they next report. */
    @Override
    public Node withImpliedEdits(Node node, List<AttributeEdit> edits) {
        return edits.stream().anyMatch(edit -> edit.name().equalsIgnoreCase(Node.STATE.name()))
                ? node.with(node.settings().without(Node.OFFLINE_BY))
                : node;
    }

    @Override
    public List<String> check(Transaction transaction, Node before, Node after) {
        ClusterState state = transaction.state();
        if (after.settings().has(Node.PARTITION) && hasChanged(Node.PARTITION, before, after)) {
            PartitionConfigRules.checkName(after.partition());
            if (!state.jobsOn(after.name()).stream().allMatch(job -> belongsToNodePartition(state, job, after))) {
                throw ErrorCode.NODE_BUSY.refusal();
            }
        }
        if (hasChanged(Node.PARTITION, before, after)) {
            refuseIfReserved(state, before);
        }
        List<String> warnings = new ArrayList<>();
        if (hasChanged(Node.QUEUE, before, after) || hasChanged(Node.PARTITION, before, after)) {
            after.queue()
                    .flatMap(queue -> checkQueue(state, before, after, queue))
                    .ifPresent(warnings::add);
        }
        for (String name : after.available().values().keySet()) {
            if (!before.available().has(name) && !state.catalog().is(name, ResourceDef::isHostLevel)) {
                warnings.add(name + " has no effect on a node until it has the flag h");
            }
        }
        if (hasChanged(Node.POWEROFF_ELIGIBLE, before, after)
                && !Placement.momOf(after.name()).equals(after.name())) {
            warnings.add("a vnode sleeps with its host, by the poweroff_eligible of " + Placement.momOf(after.name()));
        }
        if (after.available().has(BuiltInResources.SOFT_MEM)) {
            throw ErrorCode.BAD_VALUE.because("a node offers mem, from which soft_mem is booked");
        }
        return warnings;
    }

    private static boolean belongsToNodePartition(ClusterState state, Job job, Node node) {
        return state.queueOf(job).partition().equals(node.partition())
                && !job.activeRun().orElseThrow().placement().borrows(node.name());
    }

    /** Only a running reservation blocks the change. A future reservation is given another node instead. */
    private static void refuseIfReserved(ClusterState state, Node node) {
        state.reservations()
                .runningOn(node)
                .filter(reservation -> !reservation.isMaintenance())
                .findFirst()
                .ifPresent(reservation -> {
                    throw ErrorCode.NODE_BUSY.because("reservation " + reservation.queue() + " is running on it");
                });
    }

    private static Optional<String> checkQueue(ClusterState state, Node before, Node after, String name) {
        Queue queue = (Queue) ConfigLookup.require(state, ObjectKind.QUEUE, name);
        QueueConfigRules.refuseIfServerManaged(state, name);
        if (queue.is(Queue.Type.ROUTE)) {
            throw ErrorCode.BAD_VALUE.because("a node cannot be tied to a routing queue");
        }
        if (queue.partition().equals(after.partition())) {
            return Optional.empty();
        }
        if (!queue.settings().has(Queue.PARTITION) || !after.settings().has(Node.PARTITION)) {
            return Optional.of(
                    "node " + after.name() + " runs nothing until it and queue " + name + " are in one partition");
        }
        throw hasChanged(Node.QUEUE, before, after)
                ? new Refusal(
                        ErrorCode.PARTITION_NOT_IN_QUEUE,
                        "Partition " + after.partition() + " is not part of queue for node",
                        null)
                : new Refusal(
                        ErrorCode.QUEUE_NOT_IN_PARTITION, "Queue " + name + " is not part of partition for node", null);
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Node node, Actor actor) {
        ClusterState state = transaction.state();
        if (!state.nodeLoad(node.name()).isIdle()) {
            throw ErrorCode.OBJECT_BUSY.because("it has running jobs");
        }
        // Its sleeping vnodes are marked awake, because nothing would wake them once this node is gone.
        state.nodesOfMom(node.name())
                .filter(vnode -> !vnode.equals(node) && vnode.power().isAsleep())
                .toList()
                .forEach(vnode -> transaction.put(vnode.with(PowerState.AWAKE), ChangeAction.CHANGED, actor));
        return node.up()
                ? List.of("stop the mom of " + node.name() + ", or the node returns when it next connects")
                : List.of();
    }

    @Override
    public List<String> referencedPartitions(Node node) {
        return List.of(node.partition());
    }
}
