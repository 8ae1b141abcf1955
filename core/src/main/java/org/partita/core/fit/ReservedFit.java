package org.partita.core.fit;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** What reservations demand of a job that starts, or that is given more time. */
public final class ReservedFit {
    private ReservedFit() {}

    /** A reservation's job keeps within its share, and no job takes what a reservation will need before the job ends. */
    public static Optional<Reason> check(ClusterState state, Job job, List<Placement.Part> parts, long now) {
        if (state.reservations().all().isEmpty()) {
            return Optional.empty();
        }
        Optional<Reservation> own = state.reservations().ofQueue(job.queue());
        long left = job.request().longestSeconds()
                - job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
        long until = Math.min(now + left, state.reservations().endFor(job.queue()));
        Set<Long> except = new HashSet<>(Set.of(job.id()));
        own.ifPresent(reservation -> except.add(reservation.number()));
        Commitments others = new Commitments(state, now, Math.max(now + 1, until), except::contains);
        for (List<Placement.Part> onNode : Placement.byNode(parts)) {
            Node node = state.node(onNode.get(0).node()).orElseThrow();
            Optional<Reason> refusal = own.isPresent()
                    ? inside(state, job, node, onNode, others)
                    : unless(state.reservations().on(node.host()).isEmpty() || others.leaveRoom(node, onNode, true));
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        Resources pooled = PoolFit.pooled(state.catalog(), Scheduled.request(state, job));
        return unless(others.leaveOnServer(PoolFit.fromServer(state, job.queue(), pooled)));
    }

    /** A resource that the reservation did not ask for comes from the node at large. */
    private static Optional<Reason> inside(
            ClusterState state, Job job, Node node, List<Placement.Part> parts, Commitments others) {
        Resources share = state.reservations().share(job.queue(), node.name()).orElse(Resources.NONE);
        Resources used = state.heldOn(node.name(), job.queue());
        Resources taken = Placement.takenBy(parts);
        Placement.Part rest = parts.get(0).taking(taken.except(share));
        return NodeFit.shortfall(share, used, taken.only(share::has))
                .or(() -> unless(others.leaveRoom(node, List.of(rest), false)));
    }

    private static Optional<Reason> unless(boolean fits) {
        return fits ? Optional.empty() : Optional.of(Obstacle.RESERVED.reason());
    }
}
