package org.partita.commands.control;

import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.JobAction;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qdel. */
public final class Qdel implements Command {
    private static final Pattern SUPPRESS = Pattern.compile("suppress_email=(-1|\\d{1,9})");
    private static final Option OTHER = Option.valued(
            "-W",
            "force|suppress_email=N",
            "Do not wait for the jobs' nodes; or mail only about the first N jobs, and with -1 about none");
    private static final Option HISTORY = Option.flag("-x", "Remove the jobs from history too");
    private static final Syntax SYNTAX = new Syntax(
            "qdel",
            "Deletes jobs. A running job gets SIGTERM, and SIGKILL if it goes on.",
            """
            usage:
            \tqdel [-W force|suppress_email=X] [-x] job_identifier...
            \tqdel --version
            """,
            List.of(OTHER, HISTORY));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        List<String> others = call.arguments().all(OTHER);
        int mailed = mailed(others);
        BiFunction<List<String>, Boolean, JobAction> deletion = (ids, quiet) ->
                new JobAction(ids, others.contains("force"), call.arguments().has(HISTORY), quiet, null);
        return Next.exit(JobList.inParts(
                call,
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
                JobList::namingTheJob));
    }

    /** How many of the jobs keep their mail. */
    private static int mailed(List<String> others) {
        int most = 0;
        for (String value : others) {
            Matcher suppress = SUPPRESS.matcher(value);
            if (suppress.matches()) {
                most = Integer.parseInt(suppress.group(1));
            } else if (!value.equals("force")) {
                throw new UsageError("illegal -W value");
            }
        }
        return most == 0 ? Integer.MAX_VALUE : Math.max(0, most);
    }
}
