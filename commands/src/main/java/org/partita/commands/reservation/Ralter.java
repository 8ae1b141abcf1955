package org.partita.commands.reservation;

import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** pbs_ralter. */
public final class Ralter implements Command {
    private static final Syntax SYNTAX = new Syntax(
            "pbs_ralter",
            "Changes a reservation, or leaves it as it was. New times are those of its present or next\noccurrence. -l select can only give up chunks.",
            """
        usage: pbs_ralter [-I seconds] [-N reservation_name] [-l select=chunks]
                          [-R start_time] [-E end_time] [-D duration]
                          [-U auth_user_list] [-G auth_group_list] [-H auth_host_list]
                          [-W otherattributes=value...] resv_id
               pbs_ralter --version
        """,
            RequestOptions.and());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        RequestOptions options = new RequestOptions(call);
        if (call.arguments().operands().size() != 1
                || call.arguments().options().stream()
                        .allMatch(given -> given.option().equals(RequestOptions.WAIT))) {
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
        ReservationVerdict verdict = call.server()
                .read(
                        Request.patch(
                                new Operand(
                                                call.server(),
                                                call.arguments().operands().get(0))
                                        .path(),
                                request),
                        ReservationVerdict.class);
        // The answer is known either way, and a denial is not kept from someone who did not ask to wait.
        boolean quiet = options.waitSeconds().isEmpty() && verdict.state() != ReservationVerdict.State.DENIED;
        return VerdictWait.print(
                call, "pbs_ralter: " + verdict.id() + " " + (quiet ? "ALTER REQUESTED" : verdict.state()), verdict);
    }
}
