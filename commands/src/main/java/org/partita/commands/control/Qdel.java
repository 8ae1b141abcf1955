package org.partita.commands.control;

import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Failure;
import org.partita.commands.command.Next;
import org.partita.commands.syntax.Option;
import org.partita.commands.syntax.Syntax;
import org.partita.commands.syntax.UsageError;
import org.partita.core.api.JobAction;

/** qdel. */
public final class Qdel implements Command {
    private static final Option FORCE =
            Option.valued("-W", "force", "End the jobs at once, without waiting for their nodes");
    private static final Option HISTORY = Option.flag("-x", "Remove the jobs from history too");
    private static final Syntax SYNTAX = new Syntax(
            "qdel",
            "Deletes jobs. A running job gets SIGTERM, and SIGKILL if it goes on.",
            """
            usage:
            \tqdel [-W force|suppress_email=X] [-x] job_identifier...
            \tqdel --version
            """,
            List.of(FORCE, HISTORY));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        for (String value : call.arguments().all(FORCE)) {
            if (value.startsWith("suppress_email=")) {
                throw Failure.unsupported("-W suppress_email");
            }
            if (!value.equals("force")) {
                throw new UsageError("illegal -W value");
            }
        }
        return JobList.act(
                call,
                "/delete",
                ids -> new JobAction(
                        ids, call.arguments().has(FORCE), call.arguments().has(HISTORY), null),
                JobList::namingTheJob);
    }
}
