package org.partita.commands.qsub;

import java.util.Set;
import java.util.stream.Stream;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.control.HoldCommand;
import org.partita.commands.control.JobList;
import org.partita.core.job.JobAttributes;
import org.partita.core.qsub.Draft;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;

/** qalter, whose options are qsub's. */
public final class Qalter implements Command {
    private static final Option HOLDS =
            Option.valued("-h", "hold_list", "Add some of the holds u, o and s; n releases those that you may");
    private static final Set<String> SHARED = Set.of(
            "-a", "-A", "-c", "-e", "-j", "-k", "-l", "-m", "-M", "-N", "-o", "-p", "-P", "-r", "-R", "-S", "-u", "-W");
    private static final Syntax SYNTAX = new Syntax(
            "qalter",
            "Changes jobs, each wholly or not at all. A running job gets new limits on its time at once, and\nother changes when it is rerun.",
            """
            usage: qalter [-a date_time] [-A account_string] [-c interval] [-e path]
            \t[-h hold_list] [-j y|n] [-k keep] [-l resource_list]
            \t[-m mail_options] [-M user_list] [-N jobname] [-o path] [-p priority]
            \t[-P project] [-r y|n] [-R o|e|oe] [-S path] [-u user_list]
            \t[-W otherattributes=value...] job_identifier...
                   qalter --version
            """,
            Stream.concat(
                            QsubOptions.options().stream().filter(option -> SHARED.contains(option.name())),
                            Stream.of(HOLDS))
                    .toList());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Desk desk = new Desk(call);
        Draft draft = new Draft(desk);
        for (Arguments.Given given : call.arguments().options()) {
            if (given.option().equals(HOLDS)) {
                draft.set(JobAttributes.HOLDS, HoldCommand.holds(given.value()).text());
            } else {
                QsubOptions.apply(given, draft);
            }
        }
        if (draft.blocks().isPresent()) {
            throw new Failure(2, "-W block is only for qsub");
        }
        Next done = JobList.act(call, "/alter", ids -> desk.alteration(draft, ids), JobList::namingAnUnfinishedJob);
        draft.warnings().forEach(call::warn);
        return done;
    }
}
