package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.JobOrder;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qrerun. */
public final class Qrerun implements Command {
    private static final Option FORCE =
            Option.valued("-W", "force", "Do not wait for the nodes, nor mind that a job is not rerunnable");
    private static final Syntax SYNTAX = new Syntax(
            "qrerun",
            "Ends running jobs and queues them again. It is for operators and managers.",
            "usage: qrerun [-W force] job_identifier...\n       qrerun --version\n",
            List.of(FORCE));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        if (!call.arguments().all(FORCE).stream().allMatch("force"::equals)) {
            throw new UsageError("illegal -W value");
        }
        return JobList.act(
                call, "/rerun", ids -> new JobOrder.Rerun(ids, call.arguments().has(FORCE)), JobList::namingTheJob);
    }
}
