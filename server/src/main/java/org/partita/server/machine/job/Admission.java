package org.partita.server.machine.job;

import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.error.Spelling;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Offers;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** Finds the execution queue that takes a new job, and applies access lists, defaults, bounds and limits on the way. */
final class Admission {

    private final ClusterState state;
    private final Owner owner;
    private final Resources given;
    private final BiFunction<Queue, Request, Job> jobIn;
    private final Set<String> tried = new HashSet<>();

    Admission(ClusterState state, Owner owner, Resources given, BiFunction<Queue, Request, Job> jobIn) {
        this.owner = owner;
        this.jobIn = jobIn;
        this.state = state;
        this.given = given;
    }

    Job into(Optional<String> named) {
        String name = named.or(() -> state.server().settings().find(Server.DEFAULT_QUEUE))
                .orElseThrow(ErrorCode.NO_DEFAULT_QUEUE::refusal);
        Queue queue = queue(name);
        if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)) {
            throw ErrorCode.QUEUE_ACCESS.because(name + " takes jobs only from routing queues");
        }
        NamedResources.checkTargetQueues(given, state);
        Job job = enter(queue, Resources.NONE);
        // The server's limits come last, since no other destination could help.
        checkLimits(job, quota -> quota.queue() == null);
        return job;
    }

    private Queue queue(String name) {
        return state.queue(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_QUEUE
                        .refusal()
                        .because(Spelling.hint(
                                name, state.queues().map(Queue::name).toList())));
    }

    private Job enter(Queue queue, Resources earlierDefaults) {
        tried.add(queue.name());
        if (!queue.isEnabled()) {
            throw ErrorCode.QUEUE_DISABLED.refusal();
        }
        Gate.require(Gate.GENERAL, queue.settings(), "queue " + queue.name(), owner);
        Resources defaults = earlierDefaults.orElse(queue.settings().resources(Queue.RESOURCES_DEFAULT));
        Request request = request(queue, defaults);
        if (queue.is(Queue.Type.ROUTE)) {
            return route(queue, defaults);
        }
        Job job = jobIn.apply(queue, request);
        checkLimits(job, quota -> quota.queue() != null);
        return job;
    }

    /** What the job asks for in a queue, with these defaults before the server's. It is within the queue's bounds. */
    Request request(Queue queue, Resources defaults) {
        Settings server = state.server().settings();
        Resources most = queue.settings().resources(Queue.RESOURCES_MAX).orElse(server.resources(Server.RESOURCES_MAX));
        Resources least = queue.leastResources(state.server());
        Request request = new Requests(
                        state.catalog(),
                        Walltimes.defaults(given, defaults.orElse(server.resources(Server.RESOURCES_DEFAULT)), most),
                        queue.settings().resources(Queue.DEFAULT_CHUNK).orElse(server.resources(Server.DEFAULT_CHUNK)))
                .build(given);
        checkBounds(queue, request, Walltimes.bounds(most), "at most", Offers::meets);
        checkBounds(queue, request, Walltimes.bounds(least), "at least", (bound, asked) -> Offers.meets(asked, bound));
        Walltimes.check(request.resources());
        NamedResources.check(request, state.catalog());
        state.reservations().ofQueue(queue.name()).ifPresent(reservation -> checkSharing(reservation, request));
        return request;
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

    private void checkLimits(Job job, Predicate<Quota> applies) {
        Stream.of(Family.QUEUED, Family.THRESHOLD)
                .flatMap(family -> state.quotas().exceededBy(family, job).stream())
                .filter(applies)
                .findFirst()
                .ifPresent(quota -> {
                    throw quota.whenSubmitted(state.quotas().inUse(quota));
                });
    }

    private Job route(Queue router, Resources defaults) {
        if (!router.isStarted()) {
            throw ErrorCode.ROUTE_REJECTED.because("routing queue " + router.name() + " is not started");
        }
        StringJoiner refusals = new StringJoiner("; ").setEmptyValue(router.name() + " leads only back to itself");
        for (String destination : router.settings().list(Queue.ROUTE_DESTINATIONS)) {
            try {
                if (!tried.contains(destination)) {
                    return enter(queue(destination), defaults);
                }
            } catch (Refusal refusal) {
                refusals.add(destination + ": " + Objects.requireNonNullElse(refusal.hint(), refusal.line()));
            }
        }
        throw ErrorCode.ROUTE_REJECTED.because(refusals.toString());
    }

    private static void checkBounds(
            Queue queue, Request request, Resources bounds, String relation, BiPredicate<Value, Value> allows) {
        bounds.values().forEach((name, bound) -> {
            Value asked = request.resources().get(name);
            if (asked != null && !allows.test(bound, asked)) {
                throw ErrorCode.RESOURCE_LIMIT.because(name + " is " + asked.text() + ", and queue " + queue.name()
                        + " takes " + relation + " " + bound.text());
            }
        });
    }
}
