package org.partita.sched.timeline;

import java.util.List;
import java.util.function.Predicate;
import org.partita.core.cluster.Sched;
import org.partita.core.policy.SortKey;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;

/**
 * What a timeline shows.
 *
 * @param borrowers the partitions whose jobs it plans on lent nodes
 * @param softWalltimes whether a job is taken to end at its soft_walltime, where no reservation depends on it
 */
public record Outline(
        List<SortKey> nodeKeys, List<String> borrowers, Predicate<Reservation> reservations, boolean softWalltimes) {

    public static Outline forJobs(ClusterState state, Sched sched, List<SortKey> nodeKeys) {
        return new Outline(
                nodeKeys,
                sched.partitions().stream()
                        .filter(partition -> state.lending(partition).borrows())
                        .toList(),
                reservation -> true,
                true);
    }

    public static Outline forReserving(List<SortKey> nodeKeys, Predicate<Reservation> reservations) {
        return new Outline(nodeKeys, List.of(), reservations, false);
    }
}
