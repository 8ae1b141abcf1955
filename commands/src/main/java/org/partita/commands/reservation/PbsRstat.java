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
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.AttributeFormatter;
import org.partita.commands.layout.JsonListing;
import org.partita.commands.layout.ListingField;
import org.partita.commands.layout.TextListing;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;

/** The pbs_rstat command, which shows reservations. */
public final class PbsRstat extends CliCommand {
    private static final String JSON = "json";
    private static final Option BRIEF = Option.flag("-B", "Only the ids");
    private static final Option SHORT = Option.flag("-S", "A table; the default");
    private static final Option FULL = Option.flag("-f", "Every attribute");
    private static final Option FULL_OR_JSON = Option.flag("-F", "The same; -F json prints JSON");
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.ROOT);

    public PbsRstat() {
        super("pbs_rstat", "Shows reservations.", """
            usage: pbs_rstat [-B | -S | -f | -F [json]] [resv_identifier...]
                   pbs_rstat --version
            """, List.of(BRIEF, SHORT, FULL, FULL_OR_JSON));
    }

    @Override
    public NextStep run(CommandContext context) {
        List<String> ids = new ArrayList<>(context.arguments().operands());
        boolean json = context.arguments().has(FULL_OR_JSON) && ids.removeIf(JSON::equalsIgnoreCase);
        Option form = context.arguments().options().stream()
                .map(Arguments.OptionValue::option)
                .reduce(SHORT, (earlier, later) -> later);
        List<ApiObject> reservations = ids.isEmpty()
                ? fetchAll(context)
                : ids.stream().flatMap(id -> fetchOne(context, id).stream()).toList();
        ZonedDateTime now = context.now();
        if (json) {
            new JsonListing(context.out(), "Reservations", now.toInstant())
                    .print(
                            context.server().serverName(),
                            reservations,
                            new AttributeFormatter(ReservationAttributes.TABLE)::toFields);
        } else if (form.equals(BRIEF)) {
            reservations.forEach(reservation -> context.out().line("Resv ID: " + reservation.name()));
        } else if (form.equals(SHORT)) {
            new ReservationTable(now).print(context.out(), reservations);
        } else {
            new TextListing(context.out(), "Resv ID: ", 0, false)
                    .print(context.server().serverName(), reservations, fields(now.getZone()));
        }
        return NextStep.DONE;
    }

    private static List<ApiObject> fetchAll(CommandContext context) {
        return context.server()
                .json(ApiRequest.get(Api.RESERVATIONS))
                .required("reservations")
                .valueStream()
                .map(ApiObject::new)
                .toList();
    }

    /** As in PBS, an unknown id does not change the exit status. */
    private static Optional<ApiObject> fetchOne(CommandContext context, String id) {
        try {
            return Optional.of(new ApiObject(
                    context.server().json(ApiRequest.get(new ReservationOperand(context.server(), id).path()))));
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.UNKNOWN_RESERVATION) {
                throw refusal;
            }
            context.printError(refusal.getMessage());
            return Optional.empty();
        }
    }

    private static Function<ApiObject, List<ListingField>> fields(ZoneId zone) {
        AttributeFormatter formatter =
                new AttributeFormatter(ReservationAttributes.TABLE).withDates(DATE.withZone(zone));
        return reservation -> reservation.find(ReservationAttributes.NAME).isPresent()
                ? formatter.toFields(reservation)
                : Stream.concat(
                                Stream.of(ListingField.of(ReservationAttributes.NAME.name(), "NULL")),
                                formatter.toFields(reservation).stream())
                        .toList();
    }
}
