package org.partita.server.config.command;

import static org.partita.server.config.command.ConfigRules.hasChanged;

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
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Validates queues. A queue's attributes must suit its type, and its partition must be that of the nodes tied to it.
 */
final class QueueConfigRules implements ConfigRules<Queue> {
    private static final int MAX_NAME_LENGTH = 15;
    private static final List<Attribute<?>> EXECUTION_ONLY =
            List.of(Queue.DEFAULT_CHUNK, Queue.RESOURCES_AVAILABLE, Queue.KILL_DELAY, Queue.RESV_ENABLE);
    private static final List<Attribute<?>> ROUTE_ONLY =
            List.of(Queue.ROUTE_DESTINATIONS, Queue.ROUTE_HELD_JOBS, Queue.ROUTE_WAITING_JOBS, Queue.ROUTE_LIFETIME);

    @Override
    public Queue create(Transaction transaction, String name) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw ErrorCode.QUEUE_NAME_TOO_LONG.because("at most " + MAX_NAME_LENGTH + " characters");
        }
        if (!name.matches("[A-Za-z][\\w-]*")) {
            throw ErrorCode.BAD_VALUE.because("a queue's name is a letter, then letters, digits, - and _");
        }
        if (transaction.state().queue(name).isPresent()) {
            throw ErrorCode.QUEUE_EXISTS.refusal();
        }
        return new Queue(name, Settings.NONE);
    }

    @Override
    public List<String> check(Transaction transaction, Queue before, Queue after) {
        ClusterState state = transaction.state();
        refuseIfServerManaged(state, after.name());
        after.destinations(state.server()).forEach(name -> refuseIfServerManaged(state, name));
        checkPartition(state, before, after);
        checkType(state, before, after);
        Settings settings = after.settings();
        if (after.isEnabled() && !settings.has(Queue.TYPE)) {
            throw ErrorCode.QUEUE_INCOMPLETE.because("set its queue_type first");
        }
        if (after.isEnabled() && after.is(Queue.Type.ROUTE) && !settings.has(Queue.ROUTE_DESTINATIONS)) {
            throw ErrorCode.QUEUE_INCOMPLETE.because("set its route_destinations first");
        }
        ResourceDefaultsValidator.check(state.catalog(), settings);
        Stream<String> remote = settings.list(Queue.ROUTE_DESTINATIONS).stream()
                .filter(name ->
                        !before.settings().list(Queue.ROUTE_DESTINATIONS).contains(name)
                                && state.server().localName(name).contains("@"))
                .map(name -> name + " in route_destinations has no effect, since no job goes to another server");
        return Stream.concat(remote, PolicyValidator.validate(state, before, after).stream())
                .toList();
    }

    /**
     * The server derives reservation queues and auto_route copies from other objects and deletes them with those, so
     * nothing may change them or refer to them.
     */
    static void refuseIfServerManaged(ClusterState state, String queue) {
        if (state.queue(queue).filter(Queue::isAutoRouteCopy).isPresent()) {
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
        PartitionConfigRules.checkName(partition);
        boolean moved = hasChanged(Queue.PARTITION, before, after);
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
        boolean inUse = state.queueTotals(after.name()).total() > 0 || state.hasTiedNodes(after.name());
        if (inUse && before.settings().has(Queue.TYPE) && hasChanged(Queue.TYPE, before, after)) {
            throw ErrorCode.BAD_VALUE.because("a queue that has jobs or nodes keeps its queue_type");
        }
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Queue queue, Actor actor) {
        ClusterState state = transaction.state();
        refuseIfServerManaged(state, queue.name());
        if (state.queueTotals(queue.name()).total() > 0) {
            throw ErrorCode.OBJECT_BUSY.because("it has jobs");
        }
        tiedNodes(state, queue).findFirst().ifPresent(node -> {
            throw ErrorCode.OBJECT_BUSY.because("node " + node.name() + " is tied to it");
        });
        Server server = state.server();
        if (!server.settings().find(Server.DEFAULT_QUEUE).equals(Optional.of(queue.name()))) {
            return List.of();
        }
        transaction.put(server.with(server.settings().without(Server.DEFAULT_QUEUE)), ChangeAction.CHANGED, actor);
        return List.of("the server now has no default_queue");
    }

    @Override
    public List<String> referencedPartitions(Queue queue) {
        return List.of(queue.partition());
    }

    private static Stream<Node> tiedNodes(ClusterState state, Queue queue) {
        return state.nodes().filter(node -> node.queue().equals(Optional.of(queue.name())));
    }
}
