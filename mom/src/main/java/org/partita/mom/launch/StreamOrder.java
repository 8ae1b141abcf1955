package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.Optional;
import org.partita.core.stream.Source;
import org.partita.core.stream.Window;

/** Describes a stream to its keeper, and to the process that it starts. */
public final class StreamOrder {
    private StreamOrder() {}

    public static byte[] of(Source source, Path runDirectory) {
        Fields order = new Fields().add("run", runDirectory);
        if (source instanceof Source.Task task) {
            addTask(order, task);
        } else if (source instanceof Source.Console console) {
            addWindow(order, console.window());
        } else if (source instanceof Source.OutputFile file) {
            order.add("file", file.stderr() ? "stderr" : "stdout");
            if (file.follow()) {
                order.add("follow", true);
            }
        }
        return order.bytes();
    }

    private static void addTask(Fields order, Source.Task task) {
        order.add("task", true);
        task.variables().forEach((name, value) -> {
            JobEnvironment.checkName(name);
            if (ParallelEnvironment.travels(name)) {
                order.add("env", name + "=" + value);
            }
        });
        if (!task.inShell()) {
            task.command().forEach(word -> order.add("arg", word));
        } else if (!task.command().isEmpty()) {
            order.add("line", String.join(" ", task.command()));
        }
        Optional.ofNullable(task.variables().get("PBS_JOBDIR")).ifPresent(jobdir -> order.add("jobdir", jobdir));
        Optional.ofNullable(task.window()).ifPresent(window -> addWindow(order, window));
    }

    private static void addWindow(Fields order, Window window) {
        order.add("columns", window.columns()).add("rows", window.rows());
    }
}
