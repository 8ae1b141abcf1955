package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.JobControlRequest;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The qrerun command, which ends running jobs and requeues them. */
public final class Qrerun extends CliCommand {
    private static final Option FORCE =
            Option.withValue("-W", "force", "Do not wait for the nodes, nor mind that a job is not rerunnable");

    public Qrerun() {
        super(
                "qrerun",
                "Ends running jobs and queues them again. It is for operators and managers.",
                "usage: qrerun [-W force] job_identifier...\n       qrerun --version\n",
                List.of(FORCE));
    }

    @Override
    public NextStep run(CommandContext context) {
        if (!context.arguments().all(FORCE).stream().allMatch("force"::equals)) {
            throw new UsageError("illegal -W value");
        }
        return JobOperands.applyAndExit(
                context,
                "/rerun",
                ids -> new JobControlRequest.Rerun(ids, context.arguments().has(FORCE)),
                JobOperands::refusalWithId);
    }
}
