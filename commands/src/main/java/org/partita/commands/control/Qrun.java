package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.JobOrder;
import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;

/** qrun. */
public final class Qrun implements Command {
    private static final Option NO_WAIT =
            Option.flag("-a", "Do not wait for the node to start the job, which qrun never does");
    private static final Option NODES = Option.valued(
            "-H", "(node[:resource=value...])+...", "On these nodes, however busy; - resumes a suspended job");
    private static final Syntax SYNTAX = new Syntax(
            "qrun",
            "Starts queued jobs now, past run limits and other jobs, and preempts for them if the scheduler may.\nIt is for operators and managers.",
            "usage: qrun [-a] [-H vnode_specification | -H -] job_identifier...\n       qrun --version\n",
            List.of(NO_WAIT, NODES));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        String nodes = call.arguments().last(NODES).orElse(null);
        int status = JobList.apply(
                call,
                0,
                "/run",
                ids -> new JobOrder.Run(ids, nodes),
                problem -> problem.code() == ErrorCode.UNKNOWN_NODE.number()
                        ? problem.refusal()
                        : JobList.namingTheJob(problem));
        return Next.exit(status == 0 ? 0 : 2);
    }
}
