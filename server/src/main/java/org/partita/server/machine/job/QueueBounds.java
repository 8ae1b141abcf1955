package org.partita.server.machine.job;

import java.util.List;
import java.util.function.BiPredicate;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Offers;
import org.partita.core.job.Job;
import org.partita.core.limit.Quota;
import org.partita.core.request.Request;
import org.partita.core.request.SoftMem;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** The least and the most that a queue, or else the server, lets one job ask for. */
public final class QueueBounds {
    private QueueBounds() {}

    /** Refuses a new job for which the limits on queued jobs have no room, once they count some others too. */
    public static void requireRoom(ClusterState state, Job job, List<Job> others) {
        for (Quota quota : Opening.quotas(state, job).toList()) {
            long inUse = state.quotas().inUse(quota)
                    + others.stream()
                            .filter(other -> state.quotas().covers(quota, other))
                            .mapToLong(quota::takenBy)
                            .sum();
            if (quota.takenBy(job) > 0 && quota.takenBy(job) > quota.mostAmount() - inUse) {
                throw quota.whenSubmitted(inUse);
            }
        }
    }

    /** Refuses a request that is out of bounds. */
    public static void check(Server server, Queue queue, Request request) {
        checkMost(queue, request.resources(), most(server, queue));
        check(
                queue,
                request.resources(),
                Walltimes.bounds(queue.leastResources(server)),
                "at least",
                (bound, value) -> Offers.meets(value, bound));
    }

    public static Resources most(Server server, Queue queue) {
        return queue.settings()
                .resources(Queue.RESOURCES_MAX)
                .orElse(server.settings().resources(Server.RESOURCES_MAX));
    }

    /** A reservation's end cuts its jobs short whatever their walltimes, but one that it was made for may go back to its queue. */
    static void checkInReservation(Reservation reservation, Queue home, Request request) {
        Resources most = home.settings().resources(Queue.RESOURCES_MAX);
        checkMost(
                home, request.resources(), reservation.spec().origin() == null ? most.without(BuiltIn.WALLTIME) : most);
    }

    private static void checkMost(Queue queue, Resources asked, Resources most) {
        check(queue, asked, Walltimes.bounds(SoftMem.most(most)), "at most", Offers::meets);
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
