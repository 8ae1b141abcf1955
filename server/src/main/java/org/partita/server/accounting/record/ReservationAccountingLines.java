package org.partita.server.accounting.record;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.state.Actor;

/** Formats the accounting log lines for one change to a reservation. */
final class ReservationAccountingLines {
    private ReservationAccountingLines() {}

    static List<String> of(String server, @Nullable Reservation before, Reservation after, Actor actor) {
        String id = after.id(server);
        boolean byUser = actor instanceof Actor.ByUser;
        boolean entered = before == null || before.phase() != after.phase();
        List<String> lines = new ArrayList<>();
        if (before == null) {
            lines.add(new AccountingLineBuilder()
                    .add("requestor", after.spec().owner().text())
                    .toLine('U', id));
        }
        if (after.hasReservedNodes()
                && (before == null
                        || !before.hasReservedNodes()
                        || (!entered && !before.timetable().equals(after.timetable())))) {
            lines.add(addTimes(
                            new AccountingLineBuilder().add("requestor", byUser ? actor.text() : "Scheduler@" + server),
                            after)
                    .add("nodes", nodes(after))
                    .toLine('Y', id));
        }
        if (entered && after.isRunning()) {
            lines.add(beginFields(after).toLine('B', id));
        }
        if (entered && after.phase() == Reservation.Phase.ENDING) {
            lines.add(new AccountingLineBuilder()
                    .add("requestor", byUser ? actor.text() : "Server@" + server)
                    .toLine(byUser ? 'k' : 'K', id));
        }
        return lines;
    }

    private static AccountingLineBuilder beginFields(Reservation reservation) {
        AccountingLineBuilder named = new AccountingLineBuilder()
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
        return addTimes(named, reservation)
                .add("duration", reservation.timetable().first().seconds())
                .add("nodes", nodes(reservation))
                .add("Authorized_Users", String.join(",", reservation.authorizedUsers()))
                .add("Resource_List", reservation.request().resources());
    }

    private static AccountingLineBuilder addTimes(AccountingLineBuilder text, Reservation reservation) {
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
