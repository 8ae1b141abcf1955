package org.partita.server.os;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.partita.core.error.FatalException;

/** Finds and ends processes that need not be children of this one. */
public final class OsProcesses {
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern ZOMBIE =
            Pattern.compile("^State:\\s+[ZX].*^Threads:\\s+1$", Pattern.MULTILINE | Pattern.DOTALL);

    private OsProcesses() {}

    /** Returns the processes of one user whose arguments pass a test. */
    public static List<ProcessHandle> matching(OsAccount user, Predicate<List<String>> arguments) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info()
                        .arguments()
                        .map(List::of)
                        .filter(arguments)
                        .isPresent())
                .filter(process -> procStatus(process).contains("\nUid:\t" + user.uid() + "\t"))
                .toList();
    }

    /** Unlike ProcessHandle.isAlive, counts a zombie as gone: in a container, nothing may ever reap it. */
    public static boolean isGone(ProcessHandle process) {
        return !process.isAlive() || ZOMBIE.matcher(procStatus(process)).find();
    }

    /** Sends SIGTERM, then SIGKILL after the grace period, and returns when all the processes are gone. */
    public static void terminate(Collection<ProcessHandle> processes, Duration grace) {
        processes.forEach(ProcessHandle::destroy);
        killAfter(grace, processes);
    }

    /** Waits for processes to end, and kills those that have not done so in time. */
    public static void killAfter(Duration grace, Collection<ProcessHandle> processes) {
        Polling.until(grace, () -> processes.stream().allMatch(OsProcesses::isGone));
        processes.forEach(ProcessHandle::destroyForcibly);
        for (ProcessHandle process : processes) {
            if (!Polling.until(KILL_TIMEOUT, () -> isGone(process))) {
                throw new FatalException("process " + process.pid()
                        + " outlives SIGKILL; see what it waits for with: ps -l -p " + process.pid());
            }
        }
    }

    /** Uses the shell's kill, because Java can send only SIGTERM and SIGKILL. */
    public static void sendSigint(ProcessHandle process) {
        ProgramResult.run(new ProcessBuilder("/bin/sh", "-c", "kill -INT " + process.pid()));
    }

    private static String procStatus(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/status"), StandardCharsets.ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }
}
