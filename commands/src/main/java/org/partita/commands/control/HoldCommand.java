package org.partita.commands.control;

import java.util.List;
import java.util.function.Function;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.JobAction;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qhold and qrls, which differ only in what they ask of the server. */
public final class HoldCommand implements Command {
    private static final String LETTERS = "Some of u (user; the default), o (operator) and s (system)";
    private static final String RELEASE = "/release";
    private static final String NO_PASSWORDS = "jobs need no password, so none has the hold p";

    private final Syntax syntax;
    private final String route;
    private final Option types;
    private final Function<String, Holds> parser;

    private HoldCommand(String name, String summary, String route, String letters, Function<String, Holds> parser) {
        this.types = Option.valued("-h", "hold_list", letters);
        this.parser = parser;
        String usage = "usage: " + name + " [-h hold_list] job_identifier...\n       " + name + " --version\n";
        this.syntax = new Syntax(name, summary, usage, List.of(types));
        this.route = route;
    }

    public static Command qhold() {
        return new HoldCommand(
                "qhold", "Keeps jobs from starting until they are released.", "/hold", LETTERS, Holds::parse);
    }

    public static Command qrls() {
        return new HoldCommand(
                "qrls",
                "Releases holds on jobs.",
                RELEASE,
                LETTERS + ", or r for that of a restore alone",
                Holds::parseForRelease);
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Next run(Call call) {
        Holds holds = call.arguments().all(types).stream()
                .map(letters -> route.equals(RELEASE) ? withoutPassword(call, letters) : letters)
                .map(letters -> holds(letters, parser))
                .reduce(Holds::plus)
                .orElse(Holds.USER);
        return JobList.act(
                call,
                route,
                ids -> new JobAction(ids, false, false, false, holds.isEmpty() ? holds.text() : holds.letters()),
                JobList::namingAnUnfinishedJob);
    }

    private static String withoutPassword(Call call, String letters) {
        if (!Holds.namesPassword(letters)) {
            return letters;
        }
        call.warn(NO_PASSWORDS);
        return letters.matches("p+") ? Holds.NONE.text() : letters.replace("p", "");
    }

    public static Holds holds(String letters) {
        return holds(letters, Holds::parse);
    }

    private static Holds holds(String letters, Function<String, Holds> parser) {
        try {
            return parser.apply(letters);
        } catch (Refusal e) {
            throw new UsageError("illegal -h value" + (Holds.namesPassword(letters) ? " (" + NO_PASSWORDS + ")" : ""));
        }
    }
}
