package org.partita.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.value.Text;

/**
 * One run of a program that the site supplies, in a session of its own. Its whole process group is killed when it
 * exits, times out, prints too much or is cancelled, and when this JVM dies.
 *
 * @param variables added to the daemon's own environment
 * @param timeoutSeconds its time limit; 0 for none
 */
public record SiteProgram(List<String> command, Map<String, String> variables, long timeoutSeconds) {
    public static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** The limit applies to stdout and stderr separately. */
    public static final int MAX_OUTPUT_BYTES = 1 << 20;

    private static final long POLL_MILLIS = 10;
    private static final long KILL_TIMEOUT_SECONDS = 2;
    private static final int MAX_ERROR_EXCERPT_LENGTH = 200;

    /**
     * Starts a watchdog in the program's process group, which kills the group once the pipe from this JVM closes. The
     * watchdog also unlinks the input file, which a killed JVM would leave behind. The program does not inherit the
     * daemon's protection from the OOM killer.
     */
    private static final String WATCHDOG_SCRIPT = """
            exec 3<&0 <"$1"
            (trap '' HUP INT TERM; { rm -f "$1"; read -r closed <&3; kill -s KILL 0; } >/dev/null 2>&1 &)
            { read -r oom </proc/self/oom_score_adj; [ "$oom" -ge 0 ] || echo 0 >/proc/self/oom_score_adj; unset oom; } 2>/dev/null
            shift
            exec "$@" 3<&-
            """;

    /**
     * The result of a run.
     *
     * @param status the exit status, or -1 unless the program ended by itself
     * @param failure absent for status 0; otherwise worded to follow the program's name, such as "took more than 5 s"
     */
    public record Result(
            int status,
            String output,
            String errors,
            @Nullable String failure) {
        public static Result notRun(IOException cause) {
            return new Result(-1, "", "", "was not run: " + FileTrustCheck.describe(cause));
        }
    }

    /** Runs the program with these bytes as its stdin. Interrupting the thread cancels it. */
    public Result run(byte[] input) {
        try {
            // The input goes through a file, because a program that never reads a pipe would block the writer.
            Path file = Files.createTempFile("partita-", ".in");
            try {
                return awaitResult(start(Files.write(file, input)));
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            return Result.notRun(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Result(-1, "", "", "was cancelled");
        }
    }

    private Process start(Path input) throws IOException {
        List<String> guarded =
                new ArrayList<>(List.of("setsid", "/bin/sh", "-c", WATCHDOG_SCRIPT, "sh", input.toString()));
        guarded.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(guarded).directory(new File("/"));
        builder.environment().putAll(variables);
        return builder.start();
    }

    private Result awaitResult(Process process) throws IOException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        long began = System.nanoTime();
        try {
            while (true) {
                boolean ended = process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
                drain(process.getInputStream(), output);
                drain(process.getErrorStream(), errors);
                if (Math.max(output.size(), errors.size()) > MAX_OUTPUT_BYTES) {
                    return new Result(-1, "", "", "printed more than " + MAX_OUTPUT_BYTES + " bytes");
                }
                if (ended) {
                    return resultOfExit(process.exitValue(), output.toString(UTF_8), errors.toString(UTF_8));
                }
                if (timeoutSeconds > 0 && TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) >= timeoutSeconds) {
                    return new Result(
                            -1,
                            output.toString(UTF_8),
                            errors.toString(UTF_8),
                            "took more than " + timeoutSeconds + " s");
                }
            }
        } finally {
            process.getOutputStream().close();
            process.waitFor(KILL_TIMEOUT_SECONDS, TimeUnit.SECONDS);
            process.destroyForcibly();
        }
    }

    /**
     * Reads only the available bytes and does not block, because a process that has left the group may keep the pipe
     * open.
     */
    private static void drain(InputStream pipe, ByteArrayOutputStream kept) throws IOException {
        kept.writeBytes(pipe.readNBytes(pipe.available()));
    }

    private static Result resultOfExit(int status, String output, String errors) {
        String lastErrorLine = errors.strip()
                .lines()
                .reduce((earlier, later) -> later)
                .map(last -> ": " + Text.excerpt(last.strip(), MAX_ERROR_EXCERPT_LENGTH))
                .orElse("");
        return new Result(status, output, errors, status == 0 ? null : "ended with status " + status + lastErrorLine);
    }
}
