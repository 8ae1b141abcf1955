package org.partita.core.fit;

import java.util.List;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.SoftMem;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;

/** A job's request as its scheduler counts it. */
public final class EffectiveRequest {
    private EffectiveRequest() {}

    /**
     * Returns the request without the custom resources that the scheduler's "resources" list leaves out, and without
     * soft_mem unless soft_mem_enable is on.
     */
    public static ResourceRequest of(ClusterState state, Job job) {
        return of(state, job.queue(), job.request());
    }

    public static ResourceRequest of(ClusterState state, String queue, ResourceRequest asked) {
        List<String> listed = state.queue(queue)
                .flatMap(state::schedOf)
                .map(sched -> sched.settings().list(PolicyAttributes.RESOURCES))
                .orElse(List.of());
        ResourceRequest booked = asked.resources().has(BuiltInResources.SOFT_MEM) && !isSoftMemEnabled(state, queue)
                ? SoftMem.ignoringSoftMem(asked)
                : asked;
        return listed.isEmpty()
                ? booked
                : booked.only(name ->
                        BuiltInResources.isFixed(name) || listed.stream().anyMatch(name::equalsIgnoreCase));
    }

    private static boolean isSoftMemEnabled(ClusterState state, String queue) {
        return state.queue(state.reservations()
                        .ofQueue(queue)
                        .flatMap(Reservation::homeQueue)
                        .orElse(queue))
                .flatMap(own -> own.settings().find(Queue.SOFT_MEM_ENABLE))
                .or(() -> state.server().settings().find(Server.SOFT_MEM_ENABLE))
                .orElse(false);
    }
}
