package org.partita.server.job.command;

import java.util.List;
import java.util.function.BiPredicate;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.job.Job;
import org.partita.core.limit.Quota;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.SoftMem;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** Enforces the minimum and maximum resources that a queue, or else the server, lets one job request. */
public final class QueueResourceBounds {
    private QueueResourceBounds() {}

    /** Refuses a new job that would exceed a limit on queued jobs, if the given other jobs were counted too. */
    public static void requireRoom(ClusterState state, Job job, List<Job> others) {
        for (Quota quota : QueuedLimitDemand.quotas(state, job).toList()) {
            long inUse = state.quotas().inUse(quota)
                    + others.stream()
                            .filter(other -> state.quotas().covers(quota, other))
                            .mapToLong(quota::takenBy)
                            .sum();
            if (quota.takenBy(job) > 0 && quota.takenBy(job) > quota.maxAmount() - inUse) {
                throw quota.submissionRefusal(inUse);
            }
        }
    }

    /** Refuses a request that is out of bounds. */
    public static void check(Server server, Queue queue, ResourceRequest request) {
        checkMax(queue, request.resources(), maxResources(server, queue));
        check(
                queue,
                request.resources(),
                WalltimeRules.withRangeBounds(queue.minResources(server)),
                "at least",
                (bound, value) -> ResourceMatcher.satisfies(value, bound));
    }

    public static Resources maxResources(Server server, Queue queue) {
        return queue.settings()
                .resources(Queue.RESOURCES_MAX)
                .withDefaults(server.settings().resources(Server.RESOURCES_MAX));
    }

    /**
     * Applies the maximums of the queue that admitted the reservation. Walltime is exempt, because jobs end with the
     * reservation, unless the reservation was made for a job, which may return to its queue.
     */
    static void checkInReservation(Reservation reservation, Queue home, ResourceRequest request) {
        Resources max = home.settings().resources(Queue.RESOURCES_MAX);
        checkMax(
                home,
                request.resources(),
                reservation.spec().origin() == null ? max.without(BuiltInResources.WALLTIME) : max);
    }

    private static void checkMax(Queue queue, Resources asked, Resources max) {
        check(
                queue,
                asked,
                WalltimeRules.withRangeBounds(SoftMem.withSoftMemMax(max)),
                "at most",
                ResourceMatcher::satisfies);
    }

    private static void check(
            Queue queue, Resources asked, Resources bounds, String relation, BiPredicate<Value, Value> allows) {
        bounds.values().forEach((name, bound) -> {
            Value value = asked.get(name);
            if (value != null && !allows.test(bound, value)) {
                throw ErrorCode.RESOURCE_LIMIT.because(name + " is " + value.text() + ", and queue " + queue.name()
                        + " takes " + relation + " " + bound.text());
            }
        });
    }
}
