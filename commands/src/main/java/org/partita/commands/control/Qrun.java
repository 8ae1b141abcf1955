package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.JobControlRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Option;

/** The qrun command, which starts queued jobs immediately. */
public final class Qrun extends CliCommand {
    private static final Option NO_WAIT =
            Option.flag("-a", "Do not wait for the node to start the job, which qrun never does");
    private static final Option NODES = Option.withValue(
            "-H", "(node[:resource=value...])+...", "On these nodes, however busy; - resumes a suspended job");

    public Qrun() {
        super(
                "qrun",
                "Starts queued jobs now, past run limits and other jobs, and preempts for them if the scheduler may.\nIt is for operators and managers.",
                "usage: qrun [-a] [-H vnode_specification | -H -] job_identifier...\n       qrun --version\n",
                List.of(NO_WAIT, NODES));
    }

    @Override
    public NextStep run(CommandContext context) {
        String nodes = context.arguments().last(NODES).orElse(null);
        int status = JobOperands.apply(
                context,
                0,
                "/run",
                ids -> new JobControlRequest.Run(ids, nodes),
                problem -> problem.code() == ErrorCode.UNKNOWN_NODE.number()
                        ? problem.toRefusal()
                        : JobOperands.refusalWithId(problem));
        return NextStep.exit(status == 0 ? 0 : 2);
    }
}
