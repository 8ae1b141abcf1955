package org.partita.commands.reservation;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TerminalText;
import org.partita.commands.layout.TextTable;
import org.partita.core.attribute.Attribute;
import org.partita.core.reservation.ReservationAttributes;

/** The short form of pbs_rstat. Long ids and dates widen their columns, whereas PBS truncates them. */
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

    void print(OutputPrinter out, List<ApiObject> reservations) {
        TextTable<ApiObject> table = new TextTable<>(
                HEADER,
                List.of(
                        TableColumn.left(10, ApiObject::name),
                        TableColumn.left(
                                8, row -> row.text(ReservationAttributes.QUEUE).orElseThrow()),
                        TableColumn.left(
                                USER_WIDTH,
                                row -> TerminalText.truncate(
                                        row.text(ReservationAttributes.USERS).orElse("--"), USER_WIDTH, "")),
                        TableColumn.left(
                                5,
                                row -> row.text(ReservationAttributes.STATE)
                                        .map(STATES::get)
                                        .orElseThrow()),
                        TableColumn.right(DATE_WIDTH, row -> date(row, ReservationAttributes.START))));
        for (ApiObject row : reservations) {
            String end = date(row, ReservationAttributes.END);
            table.add(
                    row,
                    " / " + row.text(ReservationAttributes.SECONDS).orElseThrow() + " / " + end
                            + " ".repeat(Math.max(0, DATE_WIDTH - end.length())));
        }
        table.print(out);
    }

    private String date(ApiObject row, Attribute<Long> attribute) {
        ZonedDateTime time =
                Instant.ofEpochSecond(row.number(attribute).orElseThrow()).atZone(now.getZone());
        String day = time.toLocalDate().equals(now.toLocalDate())
                ? "'Today'"
                : time.getYear() == now.getYear() ? "EEE MMM dd" : "EEE MMM dd yyyy";
        return DateTimeFormatter.ofPattern(day + " HH:mm", Locale.ROOT).format(time);
    }
}
