package org.partita.commands.reservation;

import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.syntax.UsageError;

/** The pbs_ralter command, which changes a reservation. */
public final class PbsRalter extends CliCommand {
    public PbsRalter() {
        super(
                "pbs_ralter",
                "Changes a reservation, or leaves it as it was. New times are those of its present or next\noccurrence. -l select can only give up chunks.",
                """
                usage: pbs_ralter [-I seconds] [-N reservation_name] [-l select=chunks]
                                  [-R start_time] [-E end_time] [-D duration]
                                  [-U auth_user_list] [-G auth_group_list] [-H auth_host_list]
                                  [-W otherattributes=value...] resv_id
                       pbs_ralter --version
                """,
                ReservationOptions.sharedOptionsPlus());
    }

    @Override
    public NextStep run(CommandContext context) {
        ReservationOptions options = new ReservationOptions(context);
        if (context.arguments().operands().size() != 1
                || context.arguments().options().stream()
                        .allMatch(given -> given.option().equals(ReservationOptions.WAIT))) {
            throw new UsageError();
        }
        if (options.waitSeconds().filter(seconds -> seconds <= 0).isPresent()) {
            throw new UsageError("illegal -I value (expected a positive number)");
        }
        ReservationRequest request = new ReservationRequest(
                options.start(),
                options.end(),
                options.duration(),
                false,
                null,
                null,
                options.attributes(),
                options.resources(),
                null,
                options.qmove(),
                null);
        ReservationResponse response = context.server()
                .read(
                        ApiRequest.patch(
                                new ReservationOperand(
                                                context.server(),
                                                context.arguments().operands().get(0))
                                        .path(),
                                request),
                        ReservationResponse.class);
        // The server has already decided, so a denial is printed even if the user did not ask to wait.
        boolean quiet = options.waitSeconds().isEmpty() && response.state() != ReservationResponse.State.DENIED;
        return ReservationConfirmationPoller.print(
                context,
                "pbs_ralter: " + response.id() + " " + (quiet ? "ALTER REQUESTED" : response.state()),
                response);
    }
}
