package org.partita.server.partition;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.state.ClusterState;
import org.partita.core.state.JobTotals;
import org.partita.server.reservation.command.AcceptReservationOffer;

/** Says which partitions have work for a scheduler at present. */
final class PartitionDemand {
    private final ClusterState state;
    private final Set<String> waiting = new HashSet<>();
    private final Set<String> running = new HashSet<>();

    PartitionDemand(ClusterState state) {
        this.state = state;
        state.queues().forEach(queue -> {
            JobTotals jobTotals = state.queueTotals(queue.name());
            if (queue.isStarted() && !queue.is(Queue.Type.ROUTE) && jobTotals.queued() > 0) {
                waiting.add(queue.partition());
            }
            if (jobTotals.inState('R') + jobTotals.inState('S') + jobTotals.inState('E') > 0) {
                running.add(queue.partition());
            }
        });
    }

    boolean needsScheduler(String partition) {
        return waiting.contains(partition)
                || running.contains(partition)
                || !state.loans().nodesLentBy(partition).isEmpty()
                || isAskedToLend(partition)
                || state.reservations().all().stream()
                        .anyMatch(reservation -> involvesPartition(reservation, partition));
    }

    private boolean isAskedToLend(String partition) {
        return state.lending(partition).isLendingEnabled()
                && state.hasNodes(partition)
                && waiting.stream().anyMatch(other -> state.lending(other).isBorrowingEnabled());
    }

    /** A confirmed reservation involves its partition, because it may need a repair or new times at any moment. */
    private boolean involvesPartition(Reservation reservation, String partition) {
        if (reservation.phase() != Reservation.Phase.UNCONFIRMED) {
            return reservation.partition().equals(partition);
        }
        return reservation.spec().origin() != null
                ? AcceptReservationOffer.waitingJobOf(state, reservation)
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
                        && ReservationNodeFit.mightFit(state, reservation.spec(), partition);
    }
}
