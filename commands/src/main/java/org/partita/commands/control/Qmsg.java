package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.JobOrder;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;

/** qmsg. */
public final class Qmsg implements Command {
    private static final Option ERROR = Option.flag("-E", "Write to standard error, which is the default");
    private static final Option OUTPUT = Option.flag("-O", "Write to standard output");
    private static final Syntax SYNTAX = new Syntax(
            "qmsg",
            "Writes a line to the output of running jobs.",
            "usage: qmsg [-O] [-E] message_string job_identifier...\n       qmsg --version\n",
            List.of(ERROR, OUTPUT));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        String text = JobList.firstOperand(call);
        return Next.exit(JobList.apply(
                call,
                1,
                "/message",
                ids -> new JobOrder.Message(
                        ids,
                        text,
                        call.arguments().has(OUTPUT),
                        call.arguments().has(ERROR)),
                JobList::namingTheJob));
    }
}
