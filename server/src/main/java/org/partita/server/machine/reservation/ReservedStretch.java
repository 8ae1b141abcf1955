package org.partita.server.machine.reservation;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;

/**
 * How long an owner holds nodes of a partition at a stretch. Occurrences and reservations that follow each other add up, less the gaps
 * between them, so that a walltime maximum cannot be passed in pieces.
 */
final class ReservedStretch {
    private record Piece(Occurrence times, boolean isWanted) {}

    private ReservedStretch() {}

    static long seconds(ClusterState state, String partition, Reservation wanted) {
        List<Piece> pieces = Stream.concat(Stream.of(wanted), neighbours(state, partition, wanted))
                .flatMap(reservation -> reservation.timetable().occurrences().stream()
                        .map(times -> new Piece(times, reservation.number() == wanted.number())))
                .sorted(Comparator.comparingLong(piece -> piece.times().start()))
                .toList();
        long longest = 0;
        long held = 0;
        long until = 0;
        boolean hasWanted = false;
        for (Piece piece : pieces) {
            long from = Math.max(until, piece.times().start());
            held = Math.max(0, held - (from - until));
            hasWanted = piece.isWanted() || (hasWanted && held > 0);
            until = Math.max(until, piece.times().end());
            held += Math.max(0, until - from);
            longest = hasWanted ? Math.max(longest, held) : longest;
        }
        return longest;
    }

    /** Whether a running reservation would begin anew before it has left its nodes for as long as it has had them. */
    static boolean beginsAnew(ClusterState state, Reservation wanted, long now) {
        Occurrence next = wanted.timetable().first();
        return state.reservations()
                .find(wanted.number())
                .filter(Reservation::isRunning)
                .map(running -> running.timetable().first())
                .filter(present -> next.start() > present.start() && next.start() - now < now - present.start())
                .isPresent();
    }

    /** The owner's other reservations in a partition, apart from the exempt ones and those that were made for a job. */
    private static Stream<Reservation> neighbours(ClusterState state, String partition, Reservation wanted) {
        return state.reservations().all().stream()
                .filter(other -> other.number() != wanted.number()
                        && other.holdsNodes()
                        && other.partition().equals(partition)
                        && other.admittedBy() != null
                        && other.spec().origin() == null
                        && other.spec()
                                .owner()
                                .user()
                                .equals(wanted.spec().owner().user()));
    }
}
