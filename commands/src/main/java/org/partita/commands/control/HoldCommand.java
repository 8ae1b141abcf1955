package org.partita.commands.control;

import java.util.List;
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
    private static final Option TYPES =
            Option.valued("-h", "hold_list", "Some of u (user; the default), o (operator) and s (system)");

    private final Syntax syntax;
    private final String route;

    private HoldCommand(String name, String summary, String route) {
        String usage = "usage: " + name + " [-h hold_list] job_identifier...\n       " + name + " --version\n";
        this.syntax = new Syntax(name, summary, usage, List.of(TYPES));
        this.route = route;
    }

    public static Command qhold() {
        return new HoldCommand("qhold", "Keeps jobs from starting until they are released.", "/hold");
    }

    public static Command qrls() {
        return new HoldCommand("qrls", "Releases holds on jobs.", "/release");
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Next run(Call call) {
        Holds holds = call.arguments().all(TYPES).stream()
                .map(HoldCommand::holds)
                .reduce(Holds::plus)
                .orElse(Holds.USER);
        return JobList.act(
                call,
                route,
                ids -> new JobAction(ids, false, false, false, holds.text()),
                JobList::namingAnUnfinishedJob);
    }

    public static Holds holds(String letters) {
        try {
            return Holds.parse(letters);
        } catch (Refusal e) {
            throw new UsageError("illegal -h value");
        }
    }
}
