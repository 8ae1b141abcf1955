package org.partita.sched.timeline;

import java.util.List;
import java.util.function.Predicate;
import org.partita.core.cluster.Sched;
import org.partita.core.policy.SortKey;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;

/**
 * Selects what a timeline includes.
 *
 * @param borrowers the partitions whose jobs it plans on lent nodes
 * @param forReserving whether every started job is assumed to need the rest of its walltime from now on, even if it is
 *     suspended or has a soft_walltime
 */
public record TimelineOptions(
        List<SortKey> nodeKeys, List<String> borrowers, Predicate<Reservation> reservations, boolean forReserving) {

    public static TimelineOptions forJobs(ClusterState state, Sched sched, List<SortKey> nodeKeys) {
        return new TimelineOptions(
                nodeKeys,
                sched.partitions().stream()
                        .filter(partition -> state.lending(partition).isBorrowingEnabled())
                        .toList(),
                reservation -> true,
                false);
    }

    public static TimelineOptions forReserving(List<SortKey> nodeKeys, Predicate<Reservation> reservations) {
        return new TimelineOptions(nodeKeys, List.of(), reservations, true);
    }
}
