package org.partita.server.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.process.DaemonCommand;

/** A daemon that this process started in a session of its own, so that it outlives its parent and the terminal. */
public final class DetachedProcess {
    private static final int MAX_OUTPUT_BYTES = 64 * 1024;

    private final Process process;
    private final Path consoleLog;
    private final long consoleStart;

    private DetachedProcess(Process process, Path consoleLog, long consoleStart) {
        this.process = process;
        this.consoleLog = consoleLog;
        this.consoleStart = consoleStart;
    }

    /** Starts a daemon with a clean environment. The title names its file in console_logs. */
    public static DetachedProcess start(String title, DaemonCommand command) {
        PbsConf conf = command.conf();
        Path console = conf.home().consoleLogs().resolve(title);
        try {
            SafeFiles.createPrivateDirectory(conf.home().consoleLogs());
        } catch (IOException e) {
            throw SafeFiles.cannotWrite(console, e);
        }
        ProcessBuilder program = CleanProcessBuilders.clean(command.detached(), PbsConf.FILE_VARIABLE)
                .redirectOutput(Redirect.appendTo(console.toFile()));
        long consoleStart = console.toFile().length();
        return new DetachedProcess(CleanProcessBuilders.start(program), console, consoleStart);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public Path consoleLog() {
        return consoleLog;
    }

    /** Returns the last line of output, or else the exit status. */
    public String exitReason() {
        return lastLine(output()).orElseGet(() -> "it ended with status " + process.exitValue());
    }

    /** Skips the indented lines of a stack trace. */
    public static Optional<String> lastLine(String output) {
        return output.lines()
                .filter(line -> !line.isBlank() && !Character.isWhitespace(line.charAt(0)))
                .reduce((earlier, later) -> later);
    }

    /** Returns a daemon's last line, or advice on the heap size if that line is an OutOfMemoryError. */
    public static String explainExit(String role, String lastLine) {
        String key = "PARTITA_" + role.toUpperCase(Locale.ROOT) + "_JAVA_OPTIONS";
        return lastLine.contains("OutOfMemoryError: Java heap space")
                ? "its heap is too small for what it has to hold; give it a larger one in pbs.conf, as with " + key
                        + "=-Xmx4g, and run 'partita up'"
                : lastLine;
    }

    /** Returns the beginning of what the process has printed. */
    public String output() {
        try (InputStream in = Files.newInputStream(consoleLog)) {
            // The file may have been rotated since.
            in.skipNBytes(Files.size(consoleLog) < consoleStart ? 0 : consoleStart);
            return new String(in.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
        } catch (IOException e) {
            throw new FatalException("cannot read " + consoleLog + "; run this as the owner of the cluster's home", e);
        }
    }
}
