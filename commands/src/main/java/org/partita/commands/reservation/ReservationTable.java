package org.partita.commands.reservation;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.Lines;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.Table;
import org.partita.core.attribute.Attribute;
import org.partita.core.reservation.ReservationAttributes;

/** pbs_rstat's short form. Ids and dates widen their columns, where PBS cuts them. */
record ReservationTable(ZonedDateTime now) {
    private static final String HEADER =
            "Resv ID    Queue    User     State             Start / Duration / End              \n" + "-".repeat(69);
    private static final int USER_WIDTH = 8;
    private static final int DATE_WIDTH = 17;
    private static final Map<String, String> STATES = Map.of(
            "RESV_UNCONFIRMED",
            "UN",
            "RESV_CONFIRMED",
            "CO",
            "RESV_DEGRADED",
            "DG",
            "RESV_RUNNING",
            "RN",
            "RESV_BEING_DELETED",
            "BD");

    void print(Printer out, List<Status> reservations) {
        Table<Status> table = new Table<>(
                HEADER,
                List.of(
                        Column.left(10, Status::name),
                        Column.left(
                                8, row -> row.text(ReservationAttributes.QUEUE).orElseThrow()),
                        Column.left(
                                USER_WIDTH,
                                row -> Lines.cut(
                                        row.text(ReservationAttributes.USERS).orElse("--"), USER_WIDTH, "")),
                        Column.left(
                                5,
                                row -> row.text(ReservationAttributes.STATE)
                                        .map(STATES::get)
                                        .orElseThrow()),
                        Column.right(DATE_WIDTH, row -> date(row, ReservationAttributes.START))));
        for (Status row : reservations) {
            String end = date(row, ReservationAttributes.END);
            table.add(
                    row,
                    " / " + row.text(ReservationAttributes.SECONDS).orElseThrow() + " / " + end
                            + " ".repeat(Math.max(0, DATE_WIDTH - end.length())));
        }
        table.print(out);
    }

    private String date(Status row, Attribute<Long> attribute) {
        ZonedDateTime time =
                Instant.ofEpochSecond(row.number(attribute).orElseThrow()).atZone(now.getZone());
        String day = time.toLocalDate().equals(now.toLocalDate())
                ? "'Today'"
                : time.getYear() == now.getYear() ? "EEE MMM dd" : "EEE MMM dd yyyy";
        return DateTimeFormatter.ofPattern(day + " HH:mm", Locale.ROOT).format(time);
    }
}
