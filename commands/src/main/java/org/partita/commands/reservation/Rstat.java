package org.partita.commands.reservation;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Field;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.JsonListing;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.TextListing;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;

/** pbs_rstat. */
public final class Rstat implements Command {
    private static final String JSON = "json";
    private static final Option BRIEF = Option.flag("-B", "Only the ids");
    private static final Option SHORT = Option.flag("-S", "A table; the default");
    private static final Option FULL = Option.flag("-f", "Every attribute");
    private static final Option FULL_OR_JSON = Option.flag("-F", "The same; -F json prints JSON");
    private static final Syntax SYNTAX =
            new Syntax("pbs_rstat", "Shows reservations.", """
        usage: pbs_rstat [-B | -S | -f | -F [json]] [resv_identifier...]
               pbs_rstat --version
        """, List.of(BRIEF, SHORT, FULL, FULL_OR_JSON));
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.ROOT);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        List<String> ids = new ArrayList<>(call.arguments().operands());
        boolean json = call.arguments().has(FULL_OR_JSON) && ids.removeIf(JSON::equalsIgnoreCase);
        Option form = call.arguments().options().stream()
                .map(Arguments.Given::option)
                .reduce(SHORT, (earlier, later) -> later);
        List<Status> reservations = ids.isEmpty()
                ? all(call)
                : ids.stream().flatMap(id -> one(call, id).stream()).toList();
        ZonedDateTime now = ZonedDateTime.now(call.invocation().clock());
        if (json) {
            new JsonListing(call.out(), "Reservations", now.toInstant())
                    .print(call.server().serverName(), reservations, new Fields(ReservationAttributes.TABLE)::of);
        } else if (form.equals(BRIEF)) {
            reservations.forEach(reservation -> call.out().line("Resv ID: " + reservation.name()));
        } else if (form.equals(SHORT)) {
            new ReservationTable(now).print(call.out(), reservations);
        } else {
            new TextListing(call.out(), "Resv ID: ", 0, false)
                    .print(call.server().serverName(), reservations, fields(now.getZone()));
        }
        return Next.DONE;
    }

    private static List<Status> all(Call call) {
        return call.server()
                .json(Request.get(Api.RESERVATIONS))
                .required("reservations")
                .valueStream()
                .map(Status::new)
                .toList();
    }

    /** As in PBS, an unknown id does not change the exit status. */
    private static Optional<Status> one(Call call, String id) {
        try {
            return Optional.of(new Status(call.server().json(Request.get(new Operand(call.server(), id).path()))));
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.UNKNOWN_RESERVATION) {
                throw refusal;
            }
            call.complain(refusal.getMessage());
            return Optional.empty();
        }
    }

    private static Function<Status, List<Field>> fields(ZoneId zone) {
        Fields fields = new Fields(ReservationAttributes.TABLE).withDates(DATE.withZone(zone));
        return reservation -> reservation.find(ReservationAttributes.NAME).isPresent()
                ? fields.of(reservation)
                : Stream.concat(
                                Stream.of(Field.of(ReservationAttributes.NAME.name(), "NULL")),
                                fields.of(reservation).stream())
                        .toList();
    }
}
