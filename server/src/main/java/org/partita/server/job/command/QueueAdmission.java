package org.partita.server.job.command;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/**
 * Admits a job to a queue by applying the queue's access lists, defaults, resource bounds and limits. It does not
 * change the state.
 */
final class QueueAdmission {

    private static final List<String> UNLIMITED_AT_ZERO = List.of(
            BuiltInResources.MEM,
            BuiltInResources.PMEM,
            BuiltInResources.PVMEM,
            BuiltInResources.FILE,
            BuiltInResources.PCPUT);

    private final ClusterState state;
    private final Owner owner;
    private final Resources given;
    private final BiFunction<Queue, ResourceRequest, Job> jobFactory;

    QueueAdmission(
            ClusterState state, Owner owner, Resources given, BiFunction<Queue, ResourceRequest, Job> jobFactory) {
        this.state = state;
        this.owner = owner;
        this.given = given;
        this.jobFactory = jobFactory;
    }

    /**
     * Creates the admission for an existing job. The defaults of the queue that it enters replace those that it has.
     */
    static QueueAdmission of(ClusterState state, Job job, long now) {
        return new QueueAdmission(
                state,
                job.spec().owner(),
                job.request().given(),
                (queue, request) -> job.withRequest(request).withQueue(queue.name(), now));
    }

    /** Returns the job as admitted to the named queue, or else to the default queue, after any routing. */
    Job admit(Optional<String> named) {
        RequestReferenceValidator.checkTargetQueues(given, state);
        Job job = admitToQueue(named.or(() -> state.server().settings().find(Server.DEFAULT_QUEUE))
                .orElseThrow(ErrorCode.NO_DEFAULT_QUEUE::refusal));
        // The server's limits are checked last, because no other destination could avoid them.
        QueuedLimitDemand.onServer(state, job).requireRoom(state);
        return job;
    }

    /** Returns the job as admitted to a queue, after any routing. The server's limits are not checked. */
    Job admitToQueue(String name) {
        Queue queue = requireQueue(name);
        if (queue.settings().isOn(Queue.FROM_ROUTE_ONLY)) {
            throw ErrorCode.QUEUE_ACCESS.because(name + " takes jobs only from routing queues");
        }
        if (!queue.isEnabled()) {
            throw ErrorCode.QUEUE_DISABLED.refusal();
        }
        Job job = applyQueueRules(queue, List.of());
        QueuedLimitDemand.inQueue(state, job).requireRoom(state);
        return new RoutingQueueResolver(state, this).routeOnArrival(job);
    }

    Queue requireQueue(String name) {
        return state.queue(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_QUEUE
                        .refusal()
                        .because(SpellingSuggester.didYouMean(
                                name, state.queues().map(Queue::name).toList())));
    }

    /**
     * Returns the job with a queue's defaults applied. Refuses it only for causes that would remain if the queue were
     * enabled and empty.
     */
    Job applyQueueRules(Queue queue, List<String> via) {
        AclKind.requireAdmitted(AclKind.GENERAL, queue.settings(), "queue " + queue.name(), owner);
        state.reservations().ofQueue(queue.name()).ifPresent(this::checkPartitionAccess);

        Resources defaults = Stream.concat(via.stream().flatMap(name -> state.queue(name).stream()), Stream.of(queue))
                .map(each -> each.settings().resources(Queue.RESOURCES_DEFAULT))
                .reduce(Resources.NONE, Resources::withDefaults);
        Job job = jobFactory.apply(queue, buildRequest(queue, defaults)).withVia(via);
        if (job.isArray()) {
            checkArraySize(job, queue);
            checkArraySize(job, state.server());
        }
        return job;
    }

    private static void checkArraySize(Job array, ConfigObject limiter) {
        long max = limiter.settings().find(Server.MAX_ARRAY_SIZE).orElse(Long.MAX_VALUE);
        if (array.instanceCount() > max) {
            throw ErrorCode.ARRAY_TOO_LARGE.because(
                    limiter.kind().keyword() + " " + limiter.name() + " has max_array_size = " + max);
        }
    }

    /**
     * Builds the job's resource request for a queue and checks it against the queue's bounds. The given defaults take
     * precedence over the server's.
     */
    ResourceRequest buildRequest(Queue queue, Resources defaults) {
        Settings server = state.server().settings();
        Resources max = QueueResourceBounds.maxResources(state.server(), queue);
        ResourceRequest request = new ResourceRequestBuilder(
                        state.catalog(),
                        WalltimeRules.applicableDefaults(
                                given,
                                defaults.withDefaults(server.resources(Server.RESOURCES_DEFAULT)),
                                max.without(BuiltInResources.SOFT_MEM)),
                        queue.settings()
                                .resources(Queue.DEFAULT_CHUNK)
                                .withDefaults(server.resources(Server.DEFAULT_CHUNK)))
                .build(given);
        QueueResourceBounds.check(state.server(), queue, request);
        refuseUnlimited(
                request,
                List.of(
                        max,
                        defaults,
                        server.resources(Server.RESOURCES_DEFAULT),
                        queue.settings().resources(Queue.DEFAULT_CHUNK),
                        server.resources(Server.DEFAULT_CHUNK)));
        WalltimeRules.check(request.resources());
        RequestReferenceValidator.check(request, state.catalog());
        state.reservations().ofQueue(queue.name()).ifPresent(reservation -> {
            checkSharing(reservation, request);
            reservation
                    .homeQueue()
                    .flatMap(state::queue)
                    .ifPresent(home -> QueueResourceBounds.checkInReservation(reservation, home, request));
        });
        return request;
    }

    /**
     * For these resources, 0 means no limit on the node, and so does a chunk without mem beside one that has it. That
     * exceeds any default or maximum that the site has set, so it is refused.
     */
    private static void refuseUnlimited(ResourceRequest request, List<Resources> setBySite) {
        List<Resources> chunks =
                request.select().chunks().stream().map(Chunk::resources).toList();
        for (String name : UNLIMITED_AT_ZERO) {
            if (setBySite.stream().noneMatch(set -> set.get(name) instanceof Quantity amount && amount.amount() > 0)) {
                continue;
            }
            String problem = " sets no limit, and the queue or the server limits " + name;
            Predicate<Resources> isZero = asked -> asked.get(name) instanceof Quantity amount && amount.amount() == 0;
            if (isZero.test(request.resources()) || chunks.stream().anyMatch(isZero)) {
                throw ErrorCode.RESOURCE_LIMIT.because(name + "=0" + problem + "; ask for an amount, or leave it out");
            }
            if (chunks.stream().anyMatch(chunk -> chunk.has(name))
                    && !chunks.stream().allMatch(chunk -> chunk.has(name))) {
                throw ErrorCode.RESOURCE_LIMIT.because("a chunk without " + name + problem + "; give it to each chunk");
            }
        }
    }

    /** A job cannot ask for more exclusive use of its nodes than its reservation has. */
    private static void checkSharing(Reservation reservation, ResourceRequest request) {
        Placement.Exclusion asked = NodeFit.exclusion(Node.Sharing.DEFAULT_SHARED, request.place());
        if (asked.compareTo(NodeFit.exclusion(
                        Node.Sharing.DEFAULT_SHARED, reservation.request().place()))
                > 0) {
            throw ErrorCode.RESOURCE_LIMIT.because(
                    "the job has place=" + request.place().text() + ", and reservation " + reservation.queue()
                            + " has place=" + reservation.request().place().text());
        }
    }

    /** An ordinary user's reservation cannot give other users access to a partition that would not admit them. */
    private void checkPartitionAccess(Reservation reservation) {
        if (reservation.admittedBy() != null && !PartitionAccess.admits(state, reservation.partition(), owner)) {
            throw ErrorCode.UNAUTHORIZED.because(
                    "no queue of partition " + reservation.partition() + " admits " + owner.text());
        }
    }
}
