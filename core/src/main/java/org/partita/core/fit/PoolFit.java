package org.partita.core.fit;

import java.util.Map;
import java.util.Optional;
import org.partita.core.request.ResourceRequest;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * What jobs and reservations take from the resource pools (resources_available) of queues and of the server. A resource
 * that a pool does not list is not limited there.
 */
public final class PoolFit {
    private PoolFit() {}

    /** What a job takes from its queue and from the server while it runs. */
    public static Resources pooled(ResourceCatalog catalog, ResourceRequest request) {
        return catalog.filter(request.resources(), ResourceDef::isPooled);
    }

    /** What a reservation sets aside for its jobs. Its nodect and mpiprocs do not limit theirs. */
    public static Resources reserved(ResourceCatalog catalog, Reservation reservation) {
        return reserved(catalog, reservation.request());
    }

    private static Resources reserved(ResourceCatalog catalog, ResourceRequest request) {
        return pooled(catalog, request).without(BuiltInResources.NODECT).without(BuiltInResources.MPIPROCS);
    }

    /** What a reservation takes from the server in its present or next occurrence. */
    public static Resources pooled(ResourceCatalog catalog, Reservation reservation) {
        return pooled(catalog, reservation, reservation.timetable().first());
    }

    public static Resources pooled(ResourceCatalog catalog, Reservation reservation, Occurrence occurrence) {
        return reservation.isMaintenance() ? Resources.NONE : reserved(catalog, reservation.requestOf(occurrence));
    }

    /** What a job of the given queue takes from the server, apart from what its reservation has already taken. */
    public static Resources fromServer(ClusterState state, String queue, Resources pooled) {
        return state.reservations()
                .runningIn(queue)
                .map(reservation -> pooled.except(pooled(state.catalog(), reservation)))
                .orElse(pooled);
    }

    /** Resources without a limit are still summed, and the sum must not overflow a long. */
    public static Optional<Reason> checkOverflow(Resources pooled, Resources assigned) {
        for (Map.Entry<String, Value> asked : pooled.values().entrySet()) {
            long held = assigned.amount(asked.getKey());
            if (asked.getValue() instanceof Quantity quantity && quantity.amount() > Long.MAX_VALUE - held) {
                return Optional.of(ResourceMatcher.shortfall(
                        Reason.Level.SERVER, asked.getKey(), quantity, quantity.withAmount(Long.MAX_VALUE), held));
            }
        }
        return Optional.empty();
    }

    /**
     * Checks a request against what is free in a queue or on the server. A shortage that waiting cannot end is a
     * {@link Reason.Never}.
     */
    public static Optional<Reason> check(
            ResourceCatalog catalog,
            Reason.Level level,
            Resources available,
            Resources assigned,
            ResourceRequest request) {
        Reason waitable = null;
        for (Map.Entry<String, Value> offer : available.values().entrySet()) {
            String name = offer.getKey();
            Value asked = request.resources().get(name);
            if (asked instanceof Quantity quantity && catalog.is(name, ResourceDef::isPooled)) {
                Reason lack = ResourceMatcher.shortfall(level, name, quantity, offer.getValue(), assigned.amount(name));
                if (quantity.amount() > available.amount(name)) {
                    return Optional.of(new Reason.Never(lack));
                }
                long free = Math.max(0, available.amount(name) - assigned.amount(name));
                waitable = waitable == null && quantity.amount() > free ? lack : waitable;
            } else if (asked != null && !ResourceMatcher.satisfies(offer.getValue(), asked)) {
                return Optional.of(new Reason.Never(ResourceMatcher.mismatch(level, name, offer.getValue(), asked)));
            }
        }
        return Optional.ofNullable(waitable);
    }
}
