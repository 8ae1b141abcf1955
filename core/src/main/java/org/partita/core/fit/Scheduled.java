package org.partita.core.fit;

import java.util.List;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Request;
import org.partita.core.request.SoftMem;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;

/** What a job's scheduler takes it to ask for. */
public final class Scheduled {
    private Scheduled() {}

    /** The request, less the custom resources that the scheduler's "resources" leaves out, and a soft_mem that may not be booked. */
    public static Request request(ClusterState state, Job job) {
        return request(state, job.queue(), job.request());
    }

    public static Request request(ClusterState state, String queue, Request asked) {
        List<String> listed = state.queue(queue)
                .flatMap(state::schedOf)
                .map(sched -> sched.settings().list(PolicyAttributes.RESOURCES))
                .orElse(List.of());
        Request booked = asked.resources().has(BuiltIn.SOFT_MEM) && !booksSoftMem(state, queue)
                ? SoftMem.bookingMem(asked)
                : asked;
        return listed.isEmpty()
                ? booked
                : booked.only(name -> BuiltIn.includes(name) || listed.stream().anyMatch(name::equalsIgnoreCase));
    }

    private static boolean booksSoftMem(ClusterState state, String queue) {
        return state.queue(state.reservations()
                        .ofQueue(queue)
                        .flatMap(Reservation::homeQueue)
                        .orElse(queue))
                .flatMap(own -> own.settings().find(Queue.SOFT_MEM_ENABLE))
                .or(() -> state.server().settings().find(Server.SOFT_MEM_ENABLE))
                .orElse(false);
    }
}
