package org.partita.core.rule;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.Node;
import org.partita.core.fit.CommittedResources;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * A reservation's job must stay within what was reserved, and no job may take what a reservation will need before the
 * job ends. This also holds when a running job is given more walltime.
 */
public final class ReservationRule implements StartRule {
    @Override
    public Optional<Reason> checkPlacement(ClusterState state, Job job, Placement placement, long now) {
        if (state.reservations().all().isEmpty()) {
            return Optional.empty();
        }
        Optional<Reservation> own = state.reservations().ofQueue(job.queue());
        long left = job.request().walltimeOrDefault()
                - job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
        long until = Math.min(now + left, state.reservations().endTimeOfQueue(job.queue()));
        Set<Long> except = new HashSet<>(Set.of(job.id()));
        own.ifPresent(reservation -> except.add(reservation.number()));
        CommittedResources others = new CommittedResources(state, now, Math.max(now + 1, until), except::contains);
        for (List<Placement.Part> onNode : Placement.byNode(placement.parts())) {
            Node node = state.node(onNode.get(0).node()).orElseThrow();
            Optional<Reason> refusal = own.isPresent()
                    ? checkInsideReservation(state, job, node, onNode, others)
                    : conflictUnless(state.reservations().onHost(node.host()).isEmpty()
                            || others.hasRoomOnNode(node, onNode, true));
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        Resources pooled = PoolFit.pooled(state.catalog(), EffectiveRequest.of(state, job));
        return conflictUnless(others.hasRoomOnServer(PoolFit.fromServer(state, job.queue(), pooled)));
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }

    /** A resource that the reservation did not request comes from the unreserved part of the node. */
    private static Optional<Reason> checkInsideReservation(
            ClusterState state, Job job, Node node, List<Placement.Part> parts, CommittedResources others) {
        Resources share =
                state.reservations().reservedOnNode(job.queue(), node.name()).orElse(Resources.NONE);
        Resources used = state.assignedToQueueOn(node.name(), job.queue());
        Resources taken = Placement.takenBy(parts);
        Placement.Part rest = parts.get(0).withTaken(taken.except(share));
        return NodeFit.shortfall(share, used, taken.filter(share::has))
                .or(() -> conflictUnless(others.hasRoomOnNode(node, List.of(rest), false)));
    }

    private static Optional<Reason> conflictUnless(boolean fits) {
        return fits ? Optional.empty() : Optional.of(ReasonCode.RESERVED.reason());
    }
}
