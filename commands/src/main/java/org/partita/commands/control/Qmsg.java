package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.JobControlRequest;
import org.partita.core.syntax.Option;

/** The qmsg command, which writes a line to the output of running jobs. */
public final class Qmsg extends CliCommand {
    private static final Option ERROR = Option.flag("-E", "Write to standard error, which is the default");
    private static final Option OUTPUT = Option.flag("-O", "Write to standard output");

    public Qmsg() {
        super(
                "qmsg",
                "Writes a line to the output of running jobs.",
                "usage: qmsg [-O] [-E] message_string job_identifier...\n       qmsg --version\n",
                List.of(ERROR, OUTPUT));
    }

    @Override
    public NextStep run(CommandContext context) {
        String text = JobOperands.firstOperand(context);
        return NextStep.exit(JobOperands.apply(
                context,
                1,
                "/message",
                ids -> new JobControlRequest.Message(
                        ids,
                        text,
                        context.arguments().has(OUTPUT),
                        context.arguments().has(ERROR)),
                JobOperands::refusalWithId));
    }
}
