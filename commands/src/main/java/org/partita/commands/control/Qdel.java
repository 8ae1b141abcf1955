package org.partita.commands.control;

import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.JobActionRequest;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The qdel command, which deletes jobs. */
public final class Qdel extends CliCommand {
    private static final Pattern SUPPRESS = Pattern.compile("suppress_email=(-1|\\d{1,9})");
    private static final Option OTHER = Option.withValue(
            "-W",
            "force|suppress_email=N",
            "Do not wait for the jobs' nodes; or mail only about the first N jobs, and with -1 about none");
    private static final Option HISTORY = Option.flag("-x", "Remove the jobs from history too");

    public Qdel() {
        super(
                "qdel",
                "Deletes jobs. A running job gets SIGTERM, and SIGKILL if it goes on.",
                """
                usage:
                \tqdel [-W force|suppress_email=X] [-x] job_identifier...
                \tqdel --version
                """,
                List.of(OTHER, HISTORY));
    }

    @Override
    public NextStep run(CommandContext context) {
        List<String> others = context.arguments().all(OTHER);
        int mailed = maxMailedJobs(others);
        BiFunction<List<String>, Boolean, JobActionRequest> deletion = (ids, quiet) -> new JobActionRequest(
                ids, others.contains("force"), context.arguments().has(HISTORY), quiet, null);
        return NextStep.exit(JobOperands.applyInBatches(
                context,
                0,
                "/delete",
                ids -> {
                    int split = Math.min(mailed, ids.size());
                    return Stream.of(
                                    deletion.apply(ids.subList(0, split), false),
                                    deletion.apply(ids.subList(split, ids.size()), true))
                            .filter(some -> !some.ids().isEmpty())
                            .toList();
                },
                JobOperands::refusalWithId));
    }

    /** Returns how many of the jobs still send mail, according to -W suppress_email. */
    private static int maxMailedJobs(List<String> others) {
        int limit = 0;
        for (String value : others) {
            Matcher suppress = SUPPRESS.matcher(value);
            if (suppress.matches()) {
                limit = Integer.parseInt(suppress.group(1));
            } else if (!value.equals("force")) {
                throw new UsageError("illegal -W value");
            }
        }
        return limit == 0 ? Integer.MAX_VALUE : Math.max(0, limit);
    }
}
