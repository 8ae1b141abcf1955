package org.partita.commands.stream;

import java.util.List;
import java.util.stream.Stream;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.stream.Source;
import org.partita.core.stream.Window;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** pbs_tmrsh, which takes ssh's command line. */
public final class Tmrsh implements Command {
    private static final Option USER = Option.valued("-l", "user", "Must be your own name");
    private static final Option NO_INPUT = Option.flag("-n", "Do not read standard input");
    private static final Option BACKGROUND = Option.flag("-f", "Return when the command has started; implies -n");
    private static final Option TERMINAL =
            Option.flag("-t", "Give the command a terminal, if standard input is one or this is repeated");
    private static final Option NO_TERMINAL = Option.flag("-T", "Give it none, even with no command");

    /** ssh's options for connecting and logging in, neither of which happens here. */
    private static final List<Option> MOOT = Stream.concat(
                    letters("46AaCKkqvXxYy").map(name -> new Option(name, null, null)),
                    letters("BbcEeFiJmoPpS").map(name -> new Option(name, "value", null)))
            .toList();

    private static final List<Option> TUNNELS = Stream.concat(
                    Stream.of(new Option("-N", null, null)),
                    letters("DLRWw").map(name -> new Option(name, "value", null)))
            .toList();

    private static final Syntax SYNTAX = new Syntax(
                    "pbs_tmrsh",
                    "Runs a shell command inside this job, on one of its hosts, as ssh would. It takes ssh's options for\n"
                            + "connecting and logging in, such as -x, -q, -p and -o, and has no need of them.",
                    """
                    usage: pbs_tmrsh [-fnTt] [-l username] [user@]host [-fnTt] [-l username] [command [args...]]
                           pbs_tmrsh --version
                    """,
                    Stream.of(List.of(USER, NO_INPUT, BACKGROUND, TERMINAL, NO_TERMINAL), MOOT, TUNNELS)
                            .flatMap(List::stream)
                            .toList())
            .endingInCommand(1);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Arguments line = call.arguments();
        List<String> operands = line.operands();
        if (operands.isEmpty()) {
            throw new UsageError();
        }
        TUNNELS.stream().filter(line::has).forEach(option -> {
            throw new Failure(Tasks.FAILED, option.name() + " is for ssh's tunnels, and this makes none");
        });
        int at = operands.get(0).lastIndexOf('@');
        String self = call.invocation().caller().user();
        String user = line.last(USER).orElse(at < 0 ? self : operands.get(0).substring(0, at));
        if (!user.equals(self)) {
            throw new Failure(Tasks.FAILED, "bad username \"" + user + "\"; a task runs as the job's owner");
        }
        List<String> command = operands.subList(1, operands.size());
        Window window = wantsTerminal(call, command) ? Conduit.window(call) : null;
        Source.Task task = new Source.Task(
                operands.get(0).substring(at + 1),
                command,
                true,
                call.invocation().environment(),
                window);
        Tasks.Pace pace = line.has(BACKGROUND) ? Tasks.Pace.UNAWAITED : Tasks.Pace.TOGETHER;
        return new Tasks(
                        call, List.of(task), pace, !line.has(NO_INPUT) && !line.has(BACKGROUND), new Tasks.Witness() {})
                .run();
    }

    private static boolean wantsTerminal(Call call, List<String> command) {
        int asked = call.arguments().all(TERMINAL).size();
        return !call.arguments().has(NO_TERMINAL)
                && (asked > 1
                        || ((asked == 1 || command.isEmpty())
                                && call.invocation().terminal().isStdin()));
    }

    private static Stream<String> letters(String letters) {
        return letters.chars().mapToObj(letter -> "-" + (char) letter);
    }
}
