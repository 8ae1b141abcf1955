package org.partita.sched.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;

/** Starts a scheduler as a background process in its own session, and waits until it reports that it is connected. */
public final class SchedulerLauncher {
    private SchedulerLauncher() {}

    /**
     * Returns once the scheduler is connected. If it exits first, throws a {@link FatalException} with its last line of output,
     * without the given prefix.
     */
    public static void start(PbsConf conf, String name, int waitSeconds, String errorPrefix) throws IOException {
        String lastLine = "the scheduler ended without a word";
        try (BufferedReader output = launch(conf, name, waitSeconds).inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals(SchedulerProcess.readyLine(name))) {
                    return;
                }
                lastLine = line;
            }
        }
        throw new FatalException(
                lastLine.startsWith(errorPrefix) ? lastLine.substring(errorPrefix.length()) : lastLine);
    }

    private static Process launch(PbsConf conf, String name, int waitSeconds) {
        ProcessBuilder builder = new ProcessBuilder(
                        "setsid",
                        conf.libexec().resolve("partita-java").toString(),
                        "sched",
                        "-N",
                        "-I",
                        name,
                        "--wait=" + waitSeconds)
                .directory(new File("/"))
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
        try {
            return builder.start();
        } catch (IOException e) {
            throw new FatalException("cannot run setsid; install util-linux, or stay in the foreground with -N", e);
        }
    }
}
