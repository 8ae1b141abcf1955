package org.partita.commands.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.error.InputLimit;
import org.partita.core.stream.StreamSource;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.TextLines;
import org.partita.core.syntax.UsageError;

/** The pbsdsh command, which runs a program on the nodes of the caller's job. */
public final class Pbsdsh extends CliCommand {
    private static final Option COPIES =
            Option.withValue("-c", "copies", "Start this many, going round the lines of the node file");
    private static final Option NODE_INDEX =
            Option.withValue("-n", "index", "Start one, on this line of the node file, counting from 0");
    private static final Option SEQUENTIAL = Option.flag("-s", "Start each task when the one before has exited");
    private static final Option VERBOSE = Option.flag("-v", "Report each task's start and exit");
    private static final Option NO_WAIT =
            Option.flag("-o", "Return when the tasks have started; their output still arrives");
    private static final Option INPUT = Option.flag("-i", "Give standard input to the first task");

    public Pbsdsh() {
        super(new CommandSyntax(
                        "pbsdsh",
                        "Runs a program inside this job, once for each line of $PBS_NODEFILE, and exits with the highest status.",
                        """
                        Usage: pbsdsh [-c copies][-s][-v][-o][-i] -- program [args...]
                               pbsdsh [-n node_index][-s][-v][-o][-i] -- program [args...]
                               pbsdsh --version
                        """,
                        List.of(COPIES, NODE_INDEX, SEQUENTIAL, VERBOSE, NO_WAIT, INPUT))
                .withTrailingCommand(0));
    }

    @Override
    public NextStep run(CommandContext context) {
        Arguments line = context.arguments();
        if (line.operands().isEmpty()) {
            throw new UsageError();
        }
        if (line.has(COPIES) && line.has(NODE_INDEX)) {
            throw new UsageError("give -c or -n, not both");
        }
        if (line.has(INPUT) && line.has(NO_WAIT)) {
            throw new UsageError("give -i or -o, not both");
        }
        Map<String, String> variables = Map.copyOf(context.invocation().environment());
        List<String> hosts = selectHosts(line, readNodeFile(context));
        List<StreamSource.Task> tasks = hosts.stream()
                .map(host -> new StreamSource.Task(host, line.operands(), false, variables, null))
                .toList();
        RemoteTaskRunner.LaunchMode mode = line.has(NO_WAIT)
                ? RemoteTaskRunner.LaunchMode.NO_WAIT
                : line.has(SEQUENTIAL) ? RemoteTaskRunner.LaunchMode.SEQUENTIAL : RemoteTaskRunner.LaunchMode.PARALLEL;
        return new RemoteTaskRunner(context, tasks, mode, line.has(INPUT), new TaskStatusPrinter(context, hosts)).run();
    }

    private static List<String> readNodeFile(CommandContext context) {
        String path = RemoteTaskRunner.requireVariable(context, "PBS_NODEFILE");
        try {
            byte[] bytes = context.invocation().readFile(path, InputLimit.NODE_FILE_BYTES.max() + 1);
            InputLimit.NODE_FILE_BYTES.check(bytes.length);
            List<String> hosts = TextLines.withoutByteOrderMarks(new String(bytes, UTF_8))
                    .lines()
                    .map(String::strip)
                    .filter(host -> !host.isEmpty())
                    .toList();
            if (hosts.isEmpty()) {
                throw new CommandFailure(RemoteTaskRunner.FAILURE_STATUS, path + " names no host");
            }
            return hosts;
        } catch (IOException e) {
            throw new CommandFailure(RemoteTaskRunner.FAILURE_STATUS, "cannot read " + path + ": " + e.getMessage());
        }
    }

    /** Both -n and -c wrap round at the end of the node file. */
    private static List<String> selectHosts(Arguments line, List<String> hosts) {
        int first = number(line, NODE_INDEX, 0).orElse(0);
        int count = number(line, COPIES, 1).orElse(line.has(NODE_INDEX) ? 1 : hosts.size());
        InputLimit.TASKS.check(count);
        return IntStream.range(first, first + count)
                .mapToObj(index -> hosts.get(index % hosts.size()))
                .toList();
    }

    private static Optional<Integer> number(Arguments line, Option option, int min) {
        return line.last(option).map(text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < min) {
                throw new UsageError("illegal " + option.name() + " value (expected a number from " + min + ")");
            }
            return Integer.parseInt(text);
        });
    }

    private record TaskStatusPrinter(CommandContext context, List<String> hosts)
            implements RemoteTaskRunner.TaskListener {
        @Override
        public void started(int task) {
            if (context.arguments().has(VERBOSE)) {
                context.printError("spawned task " + task + " on " + hosts.get(task));
            }
        }

        @Override
        public void exited(int task, int status) {
            if (status != 0 || context.arguments().has(VERBOSE)) {
                context.printError("task " + task + " on " + hosts.get(task) + " exit status " + status);
            }
        }
    }
}
