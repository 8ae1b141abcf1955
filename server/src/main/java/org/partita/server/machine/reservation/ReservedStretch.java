package org.partita.server.machine.reservation;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;

/**
 * How long an owner holds a reservation's hosts at a stretch. Occurrences and reservations that follow each other add up, less the gaps
 * between them, so that a walltime maximum cannot be passed in pieces.
 */
final class ReservedStretch {
    private record Piece(Occurrence times, boolean isWanted) {}

    private ReservedStretch() {}

    static long seconds(ClusterState state, Reservation wanted) {
        List<Piece> pieces = Stream.concat(Stream.of(wanted), neighbours(state, wanted))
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

    /** The owner's other reservations on its hosts, apart from the exempt ones. It has no hosts until an offer has placed it. */
    private static Stream<Reservation> neighbours(ClusterState state, Reservation wanted) {
        return wanted.timetable()
                .parts()
                .map(Placement.Part::host)
                .distinct()
                .flatMap(host -> state.reservations().on(host).stream())
                .map(held -> held.reservation().number())
                .distinct()
                .flatMap(number -> state.reservations().find(number).stream())
                .filter(other -> other.number() != wanted.number()
                        && other.admittedBy() != null
                        && other.spec().origin() == null
                        && other.spec()
                                .owner()
                                .user()
                                .equals(wanted.spec().owner().user()));
    }
}
