package org.partita.commands.control;

import java.util.List;
import java.util.Locale;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.JobControlRequest;
import org.partita.core.error.Refusal;
import org.partita.core.job.SignalNumbers;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.Option;

/** The qsig command, which signals, suspends or resumes jobs. */
public final class Qsig extends CliCommand {
    private static final Option SIGNAL = Option.withValue(
            "-s", "signal", "A name or a number, by default TERM; for operators also suspend and resume");

    public Qsig() {
        super(
                "qsig",
                "Sends a signal to the processes of running jobs, or suspends or resumes the jobs.",
                "usage: qsig [-s signal] job_identifier...\n       qsig --version\n",
                List.of(SIGNAL));
    }

    @Override
    public NextStep run(CommandContext context) {
        String signal = context.arguments().last(SIGNAL).orElse("TERM").toLowerCase(Locale.ROOT);
        if (signal.equals("suspend") || signal.equals("resume")) {
            return JobOperands.applyAndExit(
                    context, "/" + signal, JobControlRequest.SuspendOrResume::new, JobOperands::refusalWithId);
        }
        if (signal.startsWith("admin-")) {
            throw new CommandFailure(
                    2, "-s " + signal + " is not supported: use suspend and resume, and pbsnodes -o for the nodes");
        }
        try {
            String number = Integer.toString(SignalNumbers.parse(signal));
            return JobOperands.applyAndExit(
                    context, "/signal", ids -> new JobControlRequest.Signal(ids, number), JobOperands::refusalWithId);
        } catch (Refusal refusal) {
            throw refusal.about(String.join(" ", context.arguments().operands()));
        }
    }
}
