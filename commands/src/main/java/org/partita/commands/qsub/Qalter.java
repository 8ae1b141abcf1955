package org.partita.commands.qsub;

import java.util.Set;
import java.util.stream.Stream;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.control.HoldCommand;
import org.partita.commands.control.JobOperands;
import org.partita.core.job.JobAttributes;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.qsub.SubmissionDraft;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.Option;

/** The qalter command, which changes jobs and shares its options with qsub. */
public final class Qalter extends CliCommand {
    private static final Option HOLDS =
            Option.withValue("-h", "hold_list", "Add some of the holds u, o and s; n releases those that you may");
    private static final Set<String> SHARED = Set.of(
            "-a", "-A", "-c", "-e", "-j", "-k", "-l", "-m", "-M", "-N", "-o", "-p", "-P", "-r", "-R", "-S", "-u", "-W");

    public Qalter() {
        super(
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
    }

    @Override
    public NextStep run(CommandContext context) {
        SubmitEnvironment environment = new SubmitEnvironment(context);
        SubmissionDraft draft = new SubmissionDraft(environment);
        for (Arguments.OptionValue given : context.arguments().options()) {
            if (given.option().equals(HOLDS)) {
                draft.set(
                        JobAttributes.HOLDS,
                        HoldCommand.parseHolds(given.value()).text());
            } else {
                QsubOptions.apply(given, draft);
            }
        }
        if (draft.blockOption().isPresent()) {
            throw new CommandFailure(2, "-W block is only for qsub");
        }
        NextStep done = JobOperands.applyAndExit(
                context,
                "/alter",
                ids -> environment.alterRequest(draft, ids),
                JobOperands::refusalWithIdUnlessFinished);
        draft.warnings().forEach(context::warn);
        return done;
    }
}
