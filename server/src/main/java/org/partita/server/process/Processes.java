package org.partita.server.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.partita.core.error.Fatal;

/** Finds and ends processes that need not be children of this one. */
public final class Processes {
    private static final Duration AFTER_KILL = Duration.ofSeconds(10);
    private static final Pattern ZOMBIE =
            Pattern.compile("^State:\\s+[ZX].*^Threads:\\s+1$", Pattern.MULTILINE | Pattern.DOTALL);

    private Processes() {}

    /** The processes of one user whose arguments pass a test. */
    public static List<ProcessHandle> matching(Account user, Predicate<List<String>> arguments) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info()
                        .arguments()
                        .map(List::of)
                        .filter(arguments)
                        .isPresent())
                .filter(process -> status(process).contains("\nUid:\t" + user.uid() + "\t"))
                .toList();
    }

    /** Unlike ProcessHandle.isAlive, counts a zombie as gone: in a container, nothing may ever reap it. */
    public static boolean isGone(ProcessHandle process) {
        return !process.isAlive() || ZOMBIE.matcher(status(process)).find();
    }

    /** Sends SIGTERM, and returns when all are gone. */
    public static void terminate(Collection<ProcessHandle> processes, Duration grace) {
        processes.forEach(ProcessHandle::destroy);
        killAfter(grace, processes);
    }

    /** Waits for processes to end, and kills those that have not done so in time. */
    public static void killAfter(Duration grace, Collection<ProcessHandle> processes) {
        Wait.until(grace, () -> processes.stream().allMatch(Processes::isGone));
        processes.forEach(ProcessHandle::destroyForcibly);
        for (ProcessHandle process : processes) {
            if (!Wait.until(AFTER_KILL, () -> isGone(process))) {
                throw new Fatal("process " + process.pid() + " outlives SIGKILL; see what it waits for with: ps -l -p "
                        + process.pid());
            }
        }
    }

    /** Java itself can send only SIGTERM and SIGKILL. */
    public static void interrupt(ProcessHandle process) {
        Finished.run(new ProcessBuilder("/bin/sh", "-c", "kill -INT " + process.pid()));
    }

    private static String status(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/status"), StandardCharsets.ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }
}
