package org.partita.server.machine.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Step;

/** A queue's attributes must suit its type, and its partition must be that of the nodes tied to it. */
final class QueueRules implements Rules<Queue> {
    private static final int LONGEST_NAME = 15;
    private static final List<Attribute<?>> EXECUTION_ONLY =
            List.of(Queue.DEFAULT_CHUNK, Queue.RESOURCES_AVAILABLE, Queue.KILL_DELAY, Queue.RESV_ENABLE);
    private static final List<Attribute<?>> ROUTE_ONLY =
            List.of(Queue.ROUTE_DESTINATIONS, Queue.ROUTE_HELD_JOBS, Queue.ROUTE_WAITING_JOBS, Queue.ROUTE_LIFETIME);

    @Override
    public Class<Queue> type() {
        return Queue.class;
    }

    @Override
    public Queue create(Step step, String name) {
        if (name.length() > LONGEST_NAME) {
            throw ErrorCode.QUEUE_NAME_TOO_LONG.because("at most " + LONGEST_NAME + " characters");
        }
        if (!name.matches("[A-Za-z][\\w-]*")) {
            throw ErrorCode.BAD_VALUE.because("a queue's name is a letter, then letters, digits, - and _");
        }
        if (step.state().queue(name).isPresent()) {
            throw ErrorCode.QUEUE_EXISTS.refusal();
        }
        return new Queue(name, Settings.NONE);
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_QUEUE.refusal();
    }

    @Override
    public List<String> check(Step step, Queue before, Queue after) {
        refuseIfReserved(step.state(), after.name());
        after.destinations(step.state().server()).forEach(name -> refuseIfReserved(step.state(), name));
        checkPartition(step.state(), before, after);
        checkType(step.state(), before, after);
        Settings settings = after.settings();
        if (after.isEnabled() && !settings.has(Queue.TYPE)) {
            throw ErrorCode.QUEUE_INCOMPLETE.because("set its queue_type first");
        }
        if (after.isEnabled() && after.is(Queue.Type.ROUTE) && !settings.has(Queue.ROUTE_DESTINATIONS)) {
            throw ErrorCode.QUEUE_INCOMPLETE.because("set its route_destinations first");
        }
        Defaults.check(
                step.state().catalog(),
                settings.resources(Queue.RESOURCES_DEFAULT),
                settings.resources(Queue.DEFAULT_CHUNK));
        Stream<String> remote = settings.list(Queue.ROUTE_DESTINATIONS).stream()
                .filter(name ->
                        !before.settings().list(Queue.ROUTE_DESTINATIONS).contains(name)
                                && step.state().server().localName(name).contains("@"))
                .map(name -> name + " in route_destinations has no effect, since no job goes to another server");
        return Stream.concat(remote, PolicyCheck.of(step.state(), before, after).stream())
                .toList();
    }

    /** The server's own queues follow from something else and go with it, so nothing may change them or depend on them. */
    static void refuseIfReserved(ClusterState state, String queue) {
        if (state.queue(queue).filter(Queue::isCopy).isPresent()) {
            throw ErrorCode.INVALID_REQUEST.because(
                    queue
                            + " was made by auto_route and follows the default queue; change that one, or create a queue for the partition");
        }
        if (state.reservations().ofQueue(queue).isPresent()) {
            throw ErrorCode.OBJECT_BUSY.because(queue + " is a reservation's queue; use pbs_ralter or pbs_rdel");
        }
    }

    private static void checkPartition(ClusterState state, Queue before, Queue after) {

        String partition = after.settings().find(Queue.PARTITION).orElse(null);
        if (partition == null) {
            return;
        }
        PartitionRules.checkName(partition);
        boolean moved = Rules.changed(Queue.PARTITION, before, after);
        if (after.is(Queue.Type.ROUTE)) {
            throw moved
                    ? ErrorCode.PARTITION_ON_ROUTE_QUEUE.refusal()
                    : ErrorCode.ROUTE_QUEUE_IN_PARTITION.about(Queue.TYPE.name());
        }
        if (moved) {
            tiedNodes(state, after)
                    .filter(node -> node.settings().has(Node.PARTITION)
                            && !node.partition().equals(partition))
                    .findFirst()
                    .ifPresent(node -> {
                        throw ErrorCode.INVALID_QUEUE_PARTITION.because(
                                "its node " + node.name() + " is in partition " + node.partition());
                    });
        }
    }

    private static void checkType(ClusterState state, Queue before, Queue after) {
        List<Attribute<?>> unsuitable =
                after.is(Queue.Type.ROUTE) ? EXECUTION_ONLY : after.is(Queue.Type.EXECUTION) ? ROUTE_ONLY : List.of();
        unsuitable.stream().filter(after.settings()::has).findFirst().ifPresent(attribute -> {
            String line = "Warning: type of queue " + after.name() + " incompatible with attribute " + attribute.name();
            throw new Refusal(ErrorCode.QUEUE_TYPE_CONFLICT, line, null);
        });
        boolean inUse = state.queueTally(after.name()).total() > 0 || state.hasTiedNodes(after.name());
        if (inUse && before.settings().has(Queue.TYPE) && Rules.changed(Queue.TYPE, before, after)) {
            throw ErrorCode.BAD_VALUE.because("a queue that has jobs or nodes keeps its queue_type");
        }
    }

    @Override
    public List<String> prepareDelete(Step step, Queue queue, String actor) {
        refuseIfReserved(step.state(), queue.name());
        if (step.state().queueTally(queue.name()).total() > 0) {
            throw ErrorCode.OBJECT_BUSY.because("it has jobs");
        }
        tiedNodes(step.state(), queue).findFirst().ifPresent(node -> {
            throw ErrorCode.OBJECT_BUSY.because("node " + node.name() + " is tied to it");
        });
        Server server = step.state().server();
        if (!server.settings().find(Server.DEFAULT_QUEUE).equals(Optional.of(queue.name()))) {
            return List.of();
        }
        step.put(server.with(server.settings().without(Server.DEFAULT_QUEUE)), Action.CHANGED, actor);
        return List.of("the server now has no default_queue");
    }

    @Override
    public List<String> partitions(Queue queue) {
        return List.of(queue.partition());
    }

    private static Stream<Node> tiedNodes(ClusterState state, Queue queue) {
        return state.nodes().filter(node -> node.queue().equals(Optional.of(queue.name())));
    }
}
