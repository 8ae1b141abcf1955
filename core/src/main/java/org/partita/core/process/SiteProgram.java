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
import org.partita.core.home.Trust;
import org.partita.core.value.Text;

/**
 * One run of a site's program, in a session of its own. Its whole process group is killed when it exits, passes a
 * limit or is cancelled, and when this JVM dies.
 *
 * @param variables added to the daemon's own environment
 * @param seconds its time limit; 0 for none
 */
public record SiteProgram(List<String> command, Map<String, String> variables, long seconds) {
    public static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** For stdout, and again for stderr. */
    public static final int MOST_OUTPUT_BYTES = 1 << 20;

    private static final long POLL_MILLIS = 10;
    private static final long KILL_SECONDS = 2;
    private static final int LONGEST_COMPLAINT = 200;

    /**
     * Leaves a watcher in the program's group, which kills the group once the pipe from this JVM closes. It also unlinks
     * the input, which a JVM that is killed would leave behind. The program does not get the daemon's protection from the OOM
     * killer.
     */
    private static final String GUARD = """
            exec 3<&0 <"$1"
            (trap '' HUP INT TERM; { rm -f "$1"; read -r closed <&3; kill -s KILL 0; } >/dev/null 2>&1 &)
            { read -r oom </proc/self/oom_score_adj; [ "$oom" -ge 0 ] || echo 0 >/proc/self/oom_score_adj; unset oom; } 2>/dev/null
            shift
            exec "$@" 3<&-
            """;

    /**
     * How a run went.
     *
     * @param status -1 unless the program ended by itself
     * @param failure absent for status 0; else words that follow the program's name, such as "took more than 5 s"
     */
    public record Result(
            int status,
            String output,
            String errors,
            @Nullable String failure) {
        public static Result notRun(IOException cause) {
            return new Result(-1, "", "", "was not run: " + Trust.describe(cause));
        }
    }

    /** Runs it with these bytes as its stdin. An interrupt cancels it. */
    public Result run(byte[] input) {
        try {
            // A file, since a program that never reads a pipe would block the writer.
            Path file = Files.createTempFile("partita-", ".in");
            try {
                return watch(start(Files.write(file, input)));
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
        List<String> guarded = new ArrayList<>(List.of("setsid", "/bin/sh", "-c", GUARD, "sh", input.toString()));
        guarded.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(guarded).directory(new File("/"));
        builder.environment().putAll(variables);
        return builder.start();
    }

    private Result watch(Process process) throws IOException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        long began = System.nanoTime();
        try {
            while (true) {
                boolean ended = process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
                drain(process.getInputStream(), output);
                drain(process.getErrorStream(), errors);
                if (Math.max(output.size(), errors.size()) > MOST_OUTPUT_BYTES) {
                    return new Result(-1, "", "", "printed more than " + MOST_OUTPUT_BYTES + " bytes");
                }
                if (ended) {
                    return exited(process.exitValue(), output.toString(UTF_8), errors.toString(UTF_8));
                }
                if (seconds > 0 && TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) >= seconds) {
                    return new Result(
                            -1, output.toString(UTF_8), errors.toString(UTF_8), "took more than " + seconds + " s");
                }
            }
        } finally {
            process.getOutputStream().close();
            process.waitFor(KILL_SECONDS, TimeUnit.SECONDS);
            process.destroyForcibly();
        }
    }

    /** Takes only what is there, since a process that has left the group may keep the pipe open. */
    private static void drain(InputStream pipe, ByteArrayOutputStream kept) throws IOException {
        kept.writeBytes(pipe.readNBytes(pipe.available()));
    }

    private static Result exited(int status, String output, String errors) {
        String complaint = errors.strip()
                .lines()
                .reduce((earlier, later) -> later)
                .map(last -> ": " + Text.excerpt(last.strip(), LONGEST_COMPLAINT))
                .orElse("");
        return new Result(status, output, errors, status == 0 ? null : "ended with status " + status + complaint);
    }
}
