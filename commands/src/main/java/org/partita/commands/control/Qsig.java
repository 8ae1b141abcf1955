package org.partita.commands.control;

import java.util.List;
import java.util.Locale;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.JobOrder;
import org.partita.core.error.Refusal;
import org.partita.core.job.Signals;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;

/** qsig. */
public final class Qsig implements Command {
    private static final Option SIGNAL =
            Option.valued("-s", "signal", "A name or a number, by default TERM; for operators also suspend and resume");
    private static final Syntax SYNTAX = new Syntax(
            "qsig",
            "Sends a signal to the processes of running jobs, or suspends or resumes the jobs.",
            "usage: qsig [-s signal] job_identifier...\n       qsig --version\n",
            List.of(SIGNAL));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        String signal = call.arguments().last(SIGNAL).orElse("TERM").toLowerCase(Locale.ROOT);
        if (signal.equals("suspend") || signal.equals("resume")) {
            return JobList.act(call, "/" + signal, JobOrder.Plain::new, JobList::namingTheJob);
        }
        if (signal.startsWith("admin-")) {
            throw new Failure(
                    2, "-s " + signal + " is not supported: use suspend and resume, and pbsnodes -o for the nodes");
        }
        try {
            String number = Integer.toString(Signals.number(signal));
            return JobList.act(call, "/signal", ids -> new JobOrder.Signal(ids, number), JobList::namingTheJob);
        } catch (Refusal refusal) {
            throw refusal.about(String.join(" ", call.arguments().operands()));
        }
    }
}
