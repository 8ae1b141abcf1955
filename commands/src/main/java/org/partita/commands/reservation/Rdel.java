package org.partita.commands.reservation;

import java.util.List;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** pbs_rdel. */
public final class Rdel implements Command {
    private static final Syntax SYNTAX =
            new Syntax("pbs_rdel", "Deletes reservations, with all their occurrences and jobs.", """
        usage:
        \tpbs_rdel resv_identifier...
        \tpbs_rdel --version
        """, List.of());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        if (call.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        int status = 0;
        List<String> ids = call.arguments().operands().stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .toList();
        for (String id : ids) {
            Operand reservation = new Operand(call.server(), id);
            try {
                call.server().json(Request.delete(reservation.path()));
            } catch (Refusal refusal) {
                call.complain(refusal.about(reservation.fullId()).getMessage());
                status = refusal.code().exitCode();
            }
        }
        return Next.exit(status);
    }
}
