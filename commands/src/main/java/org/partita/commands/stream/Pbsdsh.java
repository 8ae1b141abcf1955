package org.partita.commands.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.error.Limit;
import org.partita.core.stream.Source;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** pbsdsh. */
public final class Pbsdsh implements Command {
    private static final Option COPIES =
            Option.valued("-c", "copies", "Start this many, going round the lines of the node file");
    private static final Option LINE =
            Option.valued("-n", "index", "Start one, on this line of the node file, counting from 0");
    private static final Option IN_TURN = Option.flag("-s", "Start each task when the one before has exited");
    private static final Option VERBOSE = Option.flag("-v", "Report each task's start and exit");
    private static final Option UNAWAITED =
            Option.flag("-o", "Return when the tasks have started; their output still arrives");
    private static final Option INPUT = Option.flag("-i", "Give standard input to the first task");
    private static final Syntax SYNTAX = new Syntax(
                    "pbsdsh",
                    "Runs a program inside this job, once for each line of $PBS_NODEFILE, and exits with the highest status.",
                    """
                    Usage: pbsdsh [-c copies][-s][-v][-o][-i] -- program [args...]
                           pbsdsh [-n node_index][-s][-v][-o][-i] -- program [args...]
                           pbsdsh --version
                    """,
                    List.of(COPIES, LINE, IN_TURN, VERBOSE, UNAWAITED, INPUT))
            .endingInCommand(0);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Arguments line = call.arguments();
        if (line.operands().isEmpty()) {
            throw new UsageError();
        }
        if (line.has(COPIES) && line.has(LINE)) {
            throw new UsageError("give -c or -n, not both");
        }
        if (line.has(INPUT) && line.has(UNAWAITED)) {
            throw new UsageError("give -i or -o, not both");
        }
        Map<String, String> variables = Map.copyOf(call.invocation().environment());
        List<String> hosts = chosen(line, nodeFile(call));
        List<Source.Task> tasks = hosts.stream()
                .map(host -> new Source.Task(host, line.operands(), false, variables, null))
                .toList();
        Tasks.Pace pace = line.has(UNAWAITED)
                ? Tasks.Pace.UNAWAITED
                : line.has(IN_TURN) ? Tasks.Pace.IN_TURN : Tasks.Pace.TOGETHER;
        return new Tasks(call, tasks, pace, line.has(INPUT), new Reporter(call, hosts)).run();
    }

    private static List<String> nodeFile(Call call) {
        String path = Tasks.variable(call, "PBS_NODEFILE");
        try {
            byte[] bytes = call.invocation().read(path, Limit.NODE_FILE_BYTES.most() + 1);
            Limit.NODE_FILE_BYTES.check(bytes.length);
            List<String> hosts = new String(bytes, UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .filter(host -> !host.isEmpty())
                    .toList();
            if (hosts.isEmpty()) {
                throw new Failure(Tasks.FAILED, path + " names no host");
            }
            return hosts;
        } catch (IOException e) {
            throw new Failure(Tasks.FAILED, "cannot read " + path + ": " + e.getMessage());
        }
    }

    /** Both options wrap round at the end of the file. */
    private static List<String> chosen(Arguments line, List<String> hosts) {
        int first = number(line, LINE, 0).orElse(0);
        int count = number(line, COPIES, 1).orElse(line.has(LINE) ? 1 : hosts.size());
        Limit.TASKS.check(count);
        return IntStream.range(first, first + count)
                .mapToObj(index -> hosts.get(index % hosts.size()))
                .toList();
    }

    private static Optional<Integer> number(Arguments line, Option option, int least) {
        return line.last(option).map(text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
                throw new UsageError("illegal " + option.name() + " value (expected a number from " + least + ")");
            }
            return Integer.parseInt(text);
        });
    }

    private record Reporter(Call call, List<String> hosts) implements Tasks.Witness {
        @Override
        public void started(int task) {
            if (call.arguments().has(VERBOSE)) {
                call.complain("spawned task " + task + " on " + hosts.get(task));
            }
        }

        @Override
        public void exited(int task, int status) {
            if (status != 0 || call.arguments().has(VERBOSE)) {
                call.complain("task " + task + " on " + hosts.get(task) + " exit status " + status);
            }
        }
    }
}
