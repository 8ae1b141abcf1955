package org.partita.core.fit;

import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.request.Request;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** What a job needs of its queue and of the server. A resource that they do not list is not limited there. */
public final class PoolFit {
    private PoolFit() {}

    /** What a job takes from its queue and from the server while it runs. */
    public static Resources pooled(Catalog catalog, Request request) {
        return catalog.filter(request.resources(), ResourceDef::isPooled);
    }

    /** What a reservation keeps for its jobs. Its counts of chunks and processes do not limit theirs. */
    public static Resources reserved(Catalog catalog, Reservation reservation) {
        return reserved(catalog, reservation.request());
    }

    private static Resources reserved(Catalog catalog, Request request) {
        return pooled(catalog, request).without(BuiltIn.NODECT).without(BuiltIn.MPIPROCS);
    }

    /** What a reservation takes from the server in its present or next occurrence. */
    public static Resources pooled(Catalog catalog, Reservation reservation) {
        return pooled(catalog, reservation, reservation.timetable().first());
    }

    public static Resources pooled(Catalog catalog, Reservation reservation, Occurrence occurrence) {
        return reservation.isMaintenance() ? Resources.NONE : reserved(catalog, reservation.requestOf(occurrence));
    }

    /** As much of what a job of some queue takes as no reservation has taken for it. */
    public static Resources fromServer(ClusterState state, String queue, Resources pooled) {
        return state.reservations()
                .runningIn(queue)
                .map(reservation -> pooled.except(pooled(state.catalog(), reservation)))
                .orElse(pooled);
    }

    /** Why the job cannot start now, as far as the limits and resources of its queue and the server go. */
    public static Optional<Reason> check(ClusterState state, Job job) {
        return state.quotas()
                .exceededBy(Family.RUN, job)
                .<Reason>map(quota -> new Reason.OverLimit(quota, state.quotas().inUse(quota)))
                .or(() -> ofResources(state, job));
    }

    /** The same without the run limits. */
    static Optional<Reason> ofResources(ClusterState state, Job job) {
        Resources ofQueue = state.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        Request request = Scheduled.request(state, job);
        Resources inQueue = state.queueTally(job.queue()).assigned();
        return check(state.catalog(), Reason.Level.QUEUE, ofQueue, inQueue, request)
                .or(() -> check(
                        state.catalog(),
                        Reason.Level.SERVER,
                        ofServer,
                        state.serverTally().assigned(),
                        request))
                .or(() -> overflow(
                        pooled(state.catalog(), request), state.serverTally().assigned()));
    }

    /** What is not limited is still summed, and the sum must fit in a number. */
    static Optional<Reason> overflow(Resources pooled, Resources assigned) {
        for (Map.Entry<String, Value> asked : pooled.values().entrySet()) {
            long held = assigned.amount(asked.getKey());
            if (asked.getValue() instanceof Quantity quantity && quantity.amount() > Long.MAX_VALUE - held) {
                return Optional.of(Offers.shortfall(
                        Reason.Level.SERVER, asked.getKey(), quantity, quantity.withAmount(Long.MAX_VALUE), held));
            }
        }
        return Optional.empty();
    }

    /** Checks one level against what is assigned there. A lack that no waiting can cure is a {@link Reason.Never}. */
    public static Optional<Reason> check(
            Catalog catalog, Reason.Level level, Resources available, Resources assigned, Request request) {
        Reason waitable = null;
        for (Map.Entry<String, Value> offer : available.values().entrySet()) {
            String name = offer.getKey();
            Value asked = request.resources().get(name);
            if (asked instanceof Quantity quantity && catalog.is(name, ResourceDef::isPooled)) {
                Reason lack = Offers.shortfall(level, name, quantity, offer.getValue(), assigned.amount(name));
                if (quantity.amount() > available.amount(name)) {
                    return Optional.of(new Reason.Never(lack));
                }
                long free = Math.max(0, available.amount(name) - assigned.amount(name));
                waitable = waitable == null && quantity.amount() > free ? lack : waitable;
            } else if (asked != null && !Offers.meets(offer.getValue(), asked)) {
                return Optional.of(new Reason.Never(Offers.mismatch(level, name, offer.getValue(), asked)));
            }
        }
        return Optional.ofNullable(waitable);
    }
}
