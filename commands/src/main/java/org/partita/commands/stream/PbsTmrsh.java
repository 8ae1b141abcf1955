package org.partita.commands.stream;

import java.util.List;
import java.util.stream.Stream;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.stream.StreamSource;
import org.partita.core.stream.TerminalSize;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The pbs_tmrsh command, which runs a command on a host of the caller's job and accepts ssh's command line. */
public final class PbsTmrsh extends CliCommand {
    private static final Option USER = Option.withValue("-l", "user", "Must be your own name");
    private static final Option NO_INPUT = Option.flag("-n", "Do not read standard input");
    private static final Option BACKGROUND = Option.flag("-f", "Return when the command has started; implies -n");
    private static final Option TERMINAL =
            Option.flag("-t", "Give the command a terminal, if standard input is one or this is repeated");
    private static final Option NO_TERMINAL = Option.flag("-T", "Give it none, even with no command");

    /**
     * These are ssh's options for connecting and logging in. They are accepted and ignored, since neither happens here.
     */
    private static final List<Option> IGNORED_SSH_OPTIONS = Stream.concat(
                    letters("46AaCKkqvXxYy").map(name -> new Option(name, null, null)),
                    letters("BbcEeFiJmoPpS").map(name -> new Option(name, "value", null)))
            .toList();

    private static final List<Option> TUNNEL_OPTIONS = Stream.concat(
                    Stream.of(new Option("-N", null, null)),
                    letters("DLRWw").map(name -> new Option(name, "value", null)))
            .toList();

    public PbsTmrsh() {
        super(new CommandSyntax(
                        "pbs_tmrsh",
                        "Runs a shell command inside this job, on one of its hosts, as ssh would. It takes ssh's options for\n"
                                + "connecting and logging in, such as -x, -q, -p and -o, and has no need of them.",
                        """
                        usage: pbs_tmrsh [-fnTt] [-l username] [user@]host [-fnTt] [-l username] [command [args...]]
                               pbs_tmrsh --version
                        """,
                        Stream.of(
                                        List.of(USER, NO_INPUT, BACKGROUND, TERMINAL, NO_TERMINAL),
                                        IGNORED_SSH_OPTIONS,
                                        TUNNEL_OPTIONS)
                                .flatMap(List::stream)
                                .toList())
                .withTrailingCommand(1));
    }

    @Override
    public NextStep run(CommandContext context) {
        Arguments line = context.arguments();
        List<String> operands = line.operands();
        if (operands.isEmpty()) {
            throw new UsageError();
        }
        TUNNEL_OPTIONS.stream().filter(line::has).forEach(option -> {
            throw new CommandFailure(
                    RemoteTaskRunner.FAILURE_STATUS, option.name() + " is for ssh's tunnels, and this makes none");
        });
        int at = operands.get(0).lastIndexOf('@');
        String self = context.invocation().caller().user();
        String user = line.last(USER).orElse(at < 0 ? self : operands.get(0).substring(0, at));
        if (!user.equals(self)) {
            throw new CommandFailure(
                    RemoteTaskRunner.FAILURE_STATUS, "bad username \"" + user + "\"; a task runs as the job's owner");
        }
        List<String> command = operands.subList(1, operands.size());
        TerminalSize size = wantsTerminal(context, command)
                ? context.invocation().terminal().size()
                : null;
        StreamSource.Task task = new StreamSource.Task(
                operands.get(0).substring(at + 1),
                command,
                true,
                context.invocation().environment(),
                size);
        RemoteTaskRunner.LaunchMode mode =
                line.has(BACKGROUND) ? RemoteTaskRunner.LaunchMode.NO_WAIT : RemoteTaskRunner.LaunchMode.PARALLEL;
        return new RemoteTaskRunner(
                        context,
                        List.of(task),
                        mode,
                        !line.has(NO_INPUT) && !line.has(BACKGROUND),
                        new RemoteTaskRunner.TaskListener() {})
                .run();
    }

    private static boolean wantsTerminal(CommandContext context, List<String> command) {
        int asked = context.arguments().all(TERMINAL).size();
        return !context.arguments().has(NO_TERMINAL)
                && (asked > 1
                        || ((asked == 1 || command.isEmpty())
                                && context.invocation().terminal().isStdinTty()));
    }

    private static Stream<String> letters(String letters) {
        return letters.chars().mapToObj(letter -> "-" + (char) letter);
    }
}
