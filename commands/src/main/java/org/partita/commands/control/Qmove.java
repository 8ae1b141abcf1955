package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.core.api.JobOrder;
import org.partita.core.syntax.Syntax;

/** qmove. */
public final class Qmove implements Command {
    private static final Syntax SYNTAX = new Syntax(
            "qmove",
            "Moves waiting jobs to a queue or into a reservation, which checks them as it would new ones.",
            "usage: qmove destination job_identifier...\n       qmove --version\n",
            List.of());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        String queue = Destination.parse(JobList.firstOperand(call)).nameOn(call.server());
        return Next.exit(JobList.apply(call, 1, "/move", ids -> new JobOrder.Move(ids, queue), JobList::namingTheJob));
    }
}
