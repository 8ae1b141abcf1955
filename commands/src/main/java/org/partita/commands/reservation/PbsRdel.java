package org.partita.commands.reservation;

import java.util.List;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.UsageError;

/** The pbs_rdel command, which deletes reservations. */
public final class PbsRdel implements CliCommand {
    private static final CommandSyntax SYNTAX =
            new CommandSyntax("pbs_rdel", "Deletes reservations, with all their occurrences and jobs.", """
        usage:
        \tpbs_rdel resv_identifier...
        \tpbs_rdel --version
        """, List.of());

    @Override
    public CommandSyntax syntax() {
        return SYNTAX;
    }

    @Override
    public NextStep run(CommandContext context) {
        if (context.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        int status = 0;
        List<String> ids = context.arguments().operands().stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .toList();
        for (String id : ids) {
            ReservationOperand reservation = new ReservationOperand(context.server(), id);
            try {
                context.server().json(ApiRequest.delete(reservation.path()));
            } catch (Refusal refusal) {
                context.printError(refusal.about(reservation.fullId()).getMessage());
                status = refusal.code().exitCode();
            }
        }
        return NextStep.exit(status);
    }
}
