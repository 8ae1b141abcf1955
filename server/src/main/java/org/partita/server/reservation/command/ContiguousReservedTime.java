package org.partita.server.reservation.command;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;

/**
 * Measures how long one owner keeps a partition's nodes reserved in a row. Consecutive occurrences and reservations add
 * up, minus the gaps between them, so that a maximum walltime cannot be exceeded in pieces.
 */
final class ContiguousReservedTime {
    private record Piece(Occurrence times, boolean isWanted) {}

    private ContiguousReservedTime() {}

    static long longestSeconds(ClusterState state, String partition, Reservation wanted) {
        List<Piece> pieces = Stream.concat(Stream.of(wanted), otherReservationsOfOwner(state, partition, wanted))
                .flatMap(reservation -> reservation.timetable().occurrences().stream()
                        .map(times -> new Piece(times, reservation.number() == wanted.number())))
                .sorted(Comparator.comparingLong(piece -> piece.times().start()))
                .toList();
        long longest = 0;
        long accumulated = 0;
        long until = 0;
        boolean hasWanted = false;
        for (Piece piece : pieces) {
            long from = Math.max(until, piece.times().start());
            accumulated = Math.max(0, accumulated - (from - until));
            hasWanted = piece.isWanted() || (hasWanted && accumulated > 0);
            until = Math.max(until, piece.times().end());
            accumulated += Math.max(0, until - from);
            longest = hasWanted ? Math.max(longest, accumulated) : longest;
        }
        return longest;
    }

    /**
     * Whether a running reservation would start again before it has been off its nodes for as long as it has had them.
     */
    static boolean restartsTooSoon(ClusterState state, Reservation wanted, long now) {
        Occurrence next = wanted.timetable().first();
        return state.reservations()
                .find(wanted.number())
                .filter(Reservation::isRunning)
                .map(running -> running.timetable().first())
                .filter(present -> next.start() > present.start() && next.start() - now < now - present.start())
                .isPresent();
    }

    /**
     * Returns the owner's other reservations in a partition, apart from the exempt ones and those that were made for a
     * job.
     */
    private static Stream<Reservation> otherReservationsOfOwner(
            ClusterState state, String partition, Reservation wanted) {
        String user = wanted.spec().owner().user();
        return state.reservations().all().stream()
                .filter(other -> other.number() != wanted.number()
                        && other.hasReservedNodes()
                        && other.partition().equals(partition)
                        && other.admittedBy() != null
                        && other.spec().origin() == null
                        && other.spec().owner().user().equals(user));
    }
}
