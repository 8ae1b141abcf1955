package org.partita.commands.control;

import java.util.List;
import java.util.function.Function;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.JobActionRequest;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** qhold and qrls, which differ only in what they ask of the server. */
public final class HoldCommand extends CliCommand {
    private static final String HOLD_TYPES_HELP = "Some of u (user; the default), o (operator) and s (system)";
    private static final String RELEASE = "/release";
    private static final String NO_PASSWORDS = "jobs need no password, so none has the hold p";

    private final String route;
    private final Option types;
    private final Function<String, Holds> parser;

    private HoldCommand(String name, String summary, String route, Option types, Function<String, Holds> parser) {
        super(
                name,
                summary,
                "usage: " + name + " [-h hold_list] job_identifier...\n       " + name + " --version\n",
                List.of(types));
        this.types = types;
        this.parser = parser;
        this.route = route;
    }

    public static CliCommand qhold() {
        return new HoldCommand(
                "qhold",
                "Keeps jobs from starting until they are released.",
                "/hold",
                Option.withValue("-h", "hold_list", HOLD_TYPES_HELP),
                Holds::parse);
    }

    public static CliCommand qrls() {
        return new HoldCommand(
                "qrls",
                "Releases holds on jobs.",
                RELEASE,
                Option.withValue("-h", "hold_list", HOLD_TYPES_HELP + ", or r for that of a restore alone"),
                Holds::parseForRelease);
    }

    @Override
    public NextStep run(CommandContext context) {
        Holds holds = context.arguments().all(types).stream()
                .map(letters -> route.equals(RELEASE) ? dropPasswordHold(context, letters) : letters)
                .map(letters -> parseHolds(letters, parser))
                .reduce(Holds::plus)
                .orElse(Holds.USER);
        return JobOperands.applyAndExit(
                context,
                route,
                ids -> new JobActionRequest(ids, false, false, false, holds.isEmpty() ? holds.text() : holds.letters()),
                JobOperands::refusalWithIdUnlessFinished);
    }

    private static String dropPasswordHold(CommandContext context, String letters) {
        if (!Holds.includesPasswordHold(letters)) {
            return letters;
        }
        context.warn(NO_PASSWORDS);
        return letters.matches("p+") ? Holds.NONE.text() : letters.replace("p", "");
    }

    public static Holds parseHolds(String letters) {
        return parseHolds(letters, Holds::parse);
    }

    private static Holds parseHolds(String letters, Function<String, Holds> parser) {
        try {
            return parser.apply(letters);
        } catch (Refusal e) {
            throw new UsageError(
                    "illegal -h value" + (Holds.includesPasswordHold(letters) ? " (" + NO_PASSWORDS + ")" : ""));
        }
    }
}
