package org.partita.server.accounting;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;

/** The accounting log's lines about one change to a reservation. */
final class ReservationLines {
    private ReservationLines() {}

    static List<String> of(String server, @Nullable Reservation before, Reservation after, String actor) {
        String id = after.id(server);
        // The server and its schedulers act under names that no user has.
        boolean byUser = actor.contains("@");
        boolean entered = before == null || before.phase() != after.phase();
        List<String> lines = new ArrayList<>();
        if (before == null) {
            lines.add(
                    new LogText().add("requestor", after.spec().owner().text()).line('U', id));
        }
        if (after.holdsNodes()
                && (before == null
                        || !before.holdsNodes()
                        || (!entered && !before.timetable().equals(after.timetable())))) {
            lines.add(times(new LogText().add("requestor", byUser ? actor : "Scheduler@" + server), after)
                    .add("nodes", nodes(after))
                    .line('Y', id));
        }
        if (entered && after.isRunning()) {
            lines.add(begun(after).line('B', id));
        }
        if (entered && after.phase() == Reservation.Phase.ENDING) {
            lines.add(new LogText()
                    .add("requestor", byUser ? actor : "Server@" + server)
                    .line(byUser ? 'k' : 'K', id));
        }
        return lines;
    }

    private static LogText begun(Reservation reservation) {
        LogText named = new LogText()
                .add("owner", reservation.spec().owner().text())
                .add(
                        "name",
                        reservation
                                .spec()
                                .settings()
                                .find(ReservationAttributes.NAME)
                                .orElse("NULL"))
                .add("queue", reservation.queue())
                .add("ctime", reservation.createdAt());
        return times(named, reservation)
                .add("duration", reservation.timetable().first().seconds())
                .add("nodes", nodes(reservation))
                .add("Authorized_Users", String.join(",", reservation.authorizedUsers()))
                .add("Resource_List", reservation.request().resources());
    }

    private static LogText times(LogText text, Reservation reservation) {
        Occurrence next = reservation.timetable().first();
        return text.add("start", next.start()).add("end", next.end());
    }

    private static String nodes(Reservation reservation) {
        return reservation
                .timetable()
                .placementOf(reservation.timetable().first())
                .execVnode();
    }
}
