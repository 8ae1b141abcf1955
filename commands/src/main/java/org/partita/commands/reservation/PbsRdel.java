package org.partita.commands.reservation;

import java.util.List;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.syntax.UsageError;

/** The pbs_rdel command, which deletes reservations. */
public final class PbsRdel extends CliCommand {
    public PbsRdel() {
        super("pbs_rdel", "Deletes reservations, with all their occurrences and jobs.", """
            usage:
            \tpbs_rdel resv_identifier...
            \tpbs_rdel --version
            """, List.of());
    }

    @Override
    public NextStep run(CommandContext context) {
        if (context.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        return context.applyToEach(
                context.arguments().operands().stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .toList(),
                id -> context.server().json(ApiRequest.delete(new ReservationOperand(context.server(), id).path())),
                (refusal, id) -> refusal.about(new ReservationOperand(context.server(), id).fullId()));
    }
}
