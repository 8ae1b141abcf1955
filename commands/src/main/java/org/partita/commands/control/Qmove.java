package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.JobControlRequest;

/** The qmove command, which moves waiting jobs to a queue or a reservation. */
public final class Qmove extends CliCommand {
    public Qmove() {
        super(
                "qmove",
                "Moves waiting jobs to a queue or into a reservation, which checks them as it would new ones.",
                "usage: qmove destination job_identifier...\n       qmove --version\n",
                List.of());
    }

    @Override
    public NextStep run(CommandContext context) {
        String queue = PbsDestination.parse(JobOperands.firstOperand(context)).nameOnThisServer(context.server());
        return NextStep.exit(JobOperands.apply(
                context, 1, "/move", ids -> new JobControlRequest.Move(ids, queue), JobOperands::refusalWithId));
    }
}
