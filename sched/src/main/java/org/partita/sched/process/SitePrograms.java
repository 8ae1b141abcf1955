package org.partita.sched.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.partita.core.home.Trust;
import org.partita.core.policy.DynamicResource;
import org.partita.sched.dynamic.Programs;

/** Runs the programs of server_dyn_res, each on a thread of its own. */
final class SitePrograms implements Programs {
    private static final int MOST_BYTES = 4096;
    private static final int KILLED = 137;

    private final Executor planningThread;

    SitePrograms(Executor planningThread) {
        this.planningThread = planningThread;
    }

    @Override
    public Runnable start(DynamicResource source, long alarmSeconds, Consumer<Result> done) {
        Thread thread = new Thread(
                () -> {
                    Result result = run(source, alarmSeconds);
                    planningThread.execute(() -> done.accept(result));
                },
                "server_dyn_res " + source.resource());
        thread.setDaemon(true);
        thread.start();
        return thread::interrupt;
    }

    private static Result run(DynamicResource source, long alarmSeconds) {
        try {
            Trust.require(Path.of(source.program()));
            long began = System.nanoTime();
            // timeout kills the whole process group, and does so even if the scheduler has gone.
            Process process = new ProcessBuilder(
                            "timeout", "-s", "KILL", Long.toString(alarmSeconds), "/bin/sh", "-c", source.command())
                    .directory(new File("/"))
                    .redirectInput(new File("/dev/null"))
                    .start();
            try {
                int status = process.waitFor();
                if (status == KILLED
                        && alarmSeconds > 0
                        && TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) >= alarmSeconds) {
                    return new Failed("its program took more than " + alarmSeconds + " s");
                }
                String complaint = firstLine(process.getErrorStream());
                return status == 0
                        ? new Printed(firstLine(process.getInputStream()))
                        : new Failed("its program ended with status " + status
                                + (complaint.isEmpty() ? "" : ": " + complaint));
            } finally {
                process.destroy();
            }
        } catch (IOException e) {
            return new Failed("its program was not run: " + Trust.describe(e));
        } catch (InterruptedException | InvalidPathException e) {
            return new Failed("its program was not run to its end: " + e);
        }
    }

    /** Takes only what is there, since a process that the program left behind may keep the pipe open. */
    private static String firstLine(InputStream output) throws IOException {
        return new String(output.readNBytes(Math.min(output.available(), MOST_BYTES)), UTF_8)
                .strip()
                .lines()
                .findFirst()
                .orElse("")
                .strip();
    }
}
