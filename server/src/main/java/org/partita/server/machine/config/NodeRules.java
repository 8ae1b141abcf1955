package org.partita.server.machine.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Step;

/** A node's queue must be in its partition, and a busy node can only follow its jobs' queues. */
public final class NodeRules implements Rules<Node> {
    NodeRules() {}

    /** Refuses a malformed name. */
    public static Node newNode(String name, long now) {
        if (!name.matches("\\w[\\w.\\[\\]-]{0,254}")) {
            throw ErrorCode.BAD_VALUE.because("a node's name is made of letters, digits and _.-[]");
        }
        return Node.unseen(name, now);
    }

    @Override
    public Class<Node> type() {
        return Node.class;
    }

    @Override
    public Node create(Step step, String name) {
        if (step.state().nodeCalled(name).isPresent()) {
            throw ErrorCode.NODE_EXISTS.refusal();
        }
        return newNode(name, step.now());
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_NODE.refusal();
    }

    /** Whoever sets its state overrules the hooks, until they next report. */
    @Override
    public Node edited(Node node, List<Edit> edits) {
        return edits.stream().anyMatch(edit -> edit.name().equalsIgnoreCase(Node.STATE.name()))
                ? node.with(node.settings().without(Node.OFFLINE_BY))
                : node;
    }

    @Override
    public List<String> check(Step step, Node before, Node after) {
        ClusterState state = step.state();
        if (after.settings().has(Node.PARTITION) && Rules.changed(Node.PARTITION, before, after)) {
            PartitionRules.checkName(after.partition());
            if (!state.jobsOn(after.name()).stream().allMatch(job -> isAtHome(state, job, after))) {
                throw ErrorCode.NODE_BUSY.refusal();
            }
        }
        if (Rules.changed(Node.PARTITION, before, after)) {
            refuseIfReserved(state, before);
        }
        List<String> warnings = new ArrayList<>();
        if (Rules.changed(Node.QUEUE, before, after) || Rules.changed(Node.PARTITION, before, after)) {
            after.queue()
                    .flatMap(queue -> checkQueue(state, before, after, queue))
                    .ifPresent(warnings::add);
        }
        for (String name : after.available().values().keySet()) {
            if (!before.available().has(name) && !state.catalog().is(name, ResourceDef::isHostLevel)) {
                warnings.add(name + " has no effect on a node until it has the flag h");
            }
        }
        if (Rules.changed(Node.POWEROFF_ELIGIBLE, before, after)
                && !Placement.momOf(after.name()).equals(after.name())) {
            warnings.add("a vnode sleeps with its host, by the poweroff_eligible of " + Placement.momOf(after.name()));
        }
        if (after.available().has(BuiltIn.SOFT_MEM)) {
            throw ErrorCode.BAD_VALUE.because("a node offers mem, from which soft_mem is booked");
        }
        return warnings;
    }

    private static boolean isAtHome(ClusterState state, Job job, Node node) {
        return state.queueOf(job).partition().equals(node.partition())
                && !job.activeRun().orElseThrow().placement().borrows(node.name());
    }

    /** One that is still to come is given another node instead. */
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
        Queue queue = (Queue) Lookup.require(state, Kind.QUEUE, name);
        QueueRules.refuseIfReserved(state, name);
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
        throw Rules.changed(Node.QUEUE, before, after)
                ? new Refusal(
                        ErrorCode.PARTITION_NOT_IN_QUEUE,
                        "Partition " + after.partition() + " is not part of queue for node",
                        null)
                : new Refusal(
                        ErrorCode.QUEUE_NOT_IN_PARTITION, "Queue " + name + " is not part of partition for node", null);
    }

    @Override
    public List<String> prepareDelete(Step step, Node node, String actor) {
        if (!step.state().nodeLoad(node.name()).isIdle()) {
            throw ErrorCode.OBJECT_BUSY.because("it has running jobs");
        }
        // Nothing would wake them without it.
        step.state()
                .nodesOfMom(node.name())
                .filter(vnode -> !vnode.equals(node) && vnode.power().sleeps())
                .toList()
                .forEach(vnode -> step.put(vnode.with(Power.AWAKE), Action.CHANGED, actor));
        return node.up()
                ? List.of("stop the mom of " + node.name() + ", or the node returns when it next connects")
                : List.of();
    }

    @Override
    public List<String> partitions(Node node) {
        return List.of(node.partition());
    }
}
