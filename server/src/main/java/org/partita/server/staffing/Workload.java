package org.partita.server.staffing;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.ReservationFit;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Tally;
import org.partita.server.machine.reservation.TakeOffer;

/** What a partition's scheduler would have to do now. */
final class Workload {
    private final ClusterState state;
    private final Set<String> waiting = new HashSet<>();
    private final Set<String> running = new HashSet<>();

    Workload(ClusterState state) {
        this.state = state;
        state.queues().forEach(queue -> {
            Tally tally = state.queueTally(queue.name());
            if (queue.isStarted() && !queue.is(Queue.Type.ROUTE) && tally.queued() > 0) {
                waiting.add(queue.partition());
            }
            if (tally.inState('R') + tally.inState('S') + tally.inState('E') > 0) {
                running.add(queue.partition());
            }
        });
    }

    boolean needsScheduler(String partition) {
        return waiting.contains(partition)
                || running.contains(partition)
                || !state.loans().nodesLentBy(partition).isEmpty()
                || isAskedToLend(partition)
                || state.reservations().all().stream().anyMatch(reservation -> concerns(reservation, partition));
    }

    private boolean isAskedToLend(String partition) {
        return state.lending(partition).lends()
                && state.hasNodes(partition)
                && waiting.stream().anyMatch(other -> state.lending(other).borrows());
    }

    /** One that it holds can need repair or new times at any moment. */
    private boolean concerns(Reservation reservation, String partition) {
        if (reservation.phase() != Reservation.Phase.UNCONFIRMED) {
            return reservation.partition().equals(partition);
        }
        return reservation.spec().origin() != null
                ? TakeOffer.waitingJobOf(state, reservation)
                        .filter(job -> state.queueOf(job).partition().equals(partition))
                        .isPresent()
                : reservation
                                .spec()
                                .settings()
                                .find(ReservationAttributes.SCHED)
                                .map(named -> state.schedOf(partition)
                                        .map(Sched::name)
                                        .equals(Optional.of(named)))
                                .orElse(true)
                        && ReservationFit.mightHold(state, reservation.spec(), partition);
    }
}
