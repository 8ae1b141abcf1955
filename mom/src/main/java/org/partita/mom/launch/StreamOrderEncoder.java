package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.Optional;
import org.partita.core.stream.StreamSource;
import org.partita.core.stream.TerminalSize;

/** Encodes the order file that describes a stream to its stream holder, and to the process that the stream starts. */
public final class StreamOrderEncoder {
    private StreamOrderEncoder() {}

    public static byte[] encode(StreamSource source, Path runDirectory) {
        ShepherdFields order = new ShepherdFields().add("run", runDirectory);
        if (source instanceof StreamSource.Task task) {
            addTask(order, task);
        } else if (source instanceof StreamSource.Console console) {
            addWindow(order, console.window());
        } else if (source instanceof StreamSource.OutputFile file) {
            order.add("file", file.stderr() ? "stderr" : "stdout");
            if (file.follow()) {
                order.add("follow", true);
            }
        }
        return order.bytes();
    }

    private static void addTask(ShepherdFields order, StreamSource.Task task) {
        order.add("task", true);
        task.variables().forEach((name, value) -> {
            JobEnvironment.checkName(name);
            if (ParallelEnvironment.isForwardable(name)) {
                order.add("env", name + "=" + value);
            }
        });
        if (!task.inShell()) {
            task.command().forEach(word -> order.add("arg", word));
        } else if (!task.command().isEmpty()) {
            order.add("line", String.join(" ", task.command()));
        }
        Optional.ofNullable(task.variables().get("PBS_JOBDIR")).ifPresent(jobdir -> order.add("jobdir", jobdir));
        Optional.ofNullable(task.window()).ifPresent(size -> addWindow(order, size));
    }

    private static void addWindow(ShepherdFields order, TerminalSize size) {
        order.add("columns", size.columns()).add("rows", size.rows());
    }
}
