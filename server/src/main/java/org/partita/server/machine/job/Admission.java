package org.partita.server.machine.job;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Spelling;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** Lets a job into a queue, by that queue's access lists, defaults, bounds and limits. It changes nothing. */
final class Admission {

    private static final List<String> UNLIMITED_AT_ZERO =
            List.of(BuiltIn.MEM, BuiltIn.PMEM, BuiltIn.PVMEM, BuiltIn.FILE, BuiltIn.PCPUT);

    private final ClusterState state;
    private final Owner owner;
    private final Resources given;
    private final BiFunction<Queue, Request, Job> jobIn;

    Admission(ClusterState state, Owner owner, Resources given, BiFunction<Queue, Request, Job> jobIn) {
        this.state = state;
        this.owner = owner;
        this.given = given;
        this.jobIn = jobIn;
    }

    /** For a live job, which gets the defaults of the queue that it enters in place of those that it has. */
    static Admission of(ClusterState state, Job job, long now) {
        return new Admission(
                state,
                job.spec().owner(),
                job.request().given(),
                (queue, request) -> job.withRequest(request).withQueue(queue.name(), now));
    }

    /** A new job in the queue that it names, else the default one, or wherever that routes it. */
    Job into(Optional<String> named) {
        NamedResources.checkTargetQueues(given, state);
        Job job = enter(named.or(() -> state.server().settings().find(Server.DEFAULT_QUEUE))
                .orElseThrow(ErrorCode.NO_DEFAULT_QUEUE::refusal));
        // The server's limits come last, since no other destination could help.
        Opening.onServer(state, job).require(state);
        return job;
    }

    /** The job in a queue, or wherever that routes it, whatever the server's limits say. */
    Job enter(String name) {
        Queue queue = queue(name);
        if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)) {
            throw ErrorCode.QUEUE_ACCESS.because(name + " takes jobs only from routing queues");
        }
        if (!queue.isEnabled()) {
            throw ErrorCode.QUEUE_DISABLED.refusal();
        }
        Job job = fit(queue, List.of());
        Opening.inQueue(state, job).require(state);
        return new Routing(state, this).arrive(job);
    }

    Queue queue(String name) {
        return state.queue(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_QUEUE
                        .refusal()
                        .because(Spelling.hint(
                                name, state.queues().map(Queue::name).toList())));
    }

    /** The job as a queue would have it, unless that would refuse it however empty and open it were. */
    Job fit(Queue queue, List<String> via) {
        Gate.require(Gate.GENERAL, queue.settings(), "queue " + queue.name(), owner);
        state.reservations().ofQueue(queue.name()).ifPresent(this::checkInvited);

        Resources defaults = Stream.concat(via.stream().flatMap(name -> state.queue(name).stream()), Stream.of(queue))
                .map(each -> each.settings().resources(Queue.RESOURCES_DEFAULT))
                .reduce(Resources.NONE, Resources::orElse);
        Job job = jobIn.apply(queue, request(queue, defaults)).withVia(via);
        ArraySize.check(state, job);
        return job;
    }

    /** What the job asks for in a queue, with these defaults before the server's. It is within the queue's bounds. */
    Request request(Queue queue, Resources defaults) {
        Settings server = state.server().settings();
        Resources most = QueueBounds.most(state.server(), queue);
        Request request = new Requests(
                        state.catalog(),
                        Walltimes.defaults(
                                given,
                                defaults.orElse(server.resources(Server.RESOURCES_DEFAULT)),
                                most.without(BuiltIn.SOFT_MEM)),
                        queue.settings().resources(Queue.DEFAULT_CHUNK).orElse(server.resources(Server.DEFAULT_CHUNK)))
                .build(given);
        QueueBounds.check(state.server(), queue, request);
        refuseLifted(
                request,
                List.of(
                        most,
                        defaults,
                        server.resources(Server.RESOURCES_DEFAULT),
                        queue.settings().resources(Queue.DEFAULT_CHUNK),
                        server.resources(Server.DEFAULT_CHUNK)));
        Walltimes.check(request.resources());
        NamedResources.check(request, state.catalog());
        state.reservations().ofQueue(queue.name()).ifPresent(reservation -> {
            checkSharing(reservation, request);
            reservation
                    .homeQueue()
                    .flatMap(state::queue)
                    .ifPresent(home -> QueueBounds.checkInReservation(reservation, home, request));
        });
        return request;
    }

    /** Of these resources, 0 means no limit on the node, which is more than any amount that the site gives or allows. */
    private static void refuseLifted(Request request, List<Resources> setBySite) {
        for (String name : UNLIMITED_AT_ZERO) {
            Predicate<Resources> isZero = asked -> asked.get(name) instanceof Quantity amount && amount.amount() == 0;
            if ((isZero.test(request.resources())
                            || request.select().chunks().stream()
                                    .map(Chunk::resources)
                                    .anyMatch(isZero))
                    && setBySite.stream()
                            .anyMatch(set -> set.get(name) instanceof Quantity amount && amount.amount() > 0)) {
                throw ErrorCode.RESOURCE_LIMIT.because(name + "=0 sets no limit, and this queue limits " + name
                        + "; ask for an amount, or leave it out");
            }
        }
    }

    /** A job cannot keep others off nodes that its reservation shares with them. */
    private static void checkSharing(Reservation reservation, Request request) {
        Placement.Exclusion asked = NodeFit.exclusion(Node.Sharing.DEFAULT_SHARED, request.place());
        if (asked.compareTo(NodeFit.exclusion(
                        Node.Sharing.DEFAULT_SHARED, reservation.request().place()))
                > 0) {
            throw ErrorCode.RESOURCE_LIMIT.because(
                    "the job has place=" + request.place().text() + ", and reservation " + reservation.queue()
                            + " has place=" + reservation.request().place().text());
        }
    }

    /** An ordinary user cannot invite others to nodes that the site keeps from them. */
    private void checkInvited(Reservation reservation) {
        if (reservation.admittedBy() != null && !PartitionAccess.admits(state, reservation.partition(), owner)) {
            throw ErrorCode.UNAUTHORIZED.because(
                    "no queue of partition " + reservation.partition() + " admits " + owner.text());
        }
    }
}
