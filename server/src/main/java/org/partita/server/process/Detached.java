package org.partita.server.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;

/** A daemon that this process started in a session of its own, so that it outlives its parent and the terminal. */
public final class Detached {
    private static final int MOST_BYTES_READ = 64 * 1024;

    private final Process process;
    private final Path console;
    private final long consoleStart;

    private Detached(Process process, Path console, long consoleStart) {
        this.process = process;
        this.console = console;
        this.consoleStart = consoleStart;
    }

    /** Starts one of the installation's Java programs. The title names its file in console_logs. */
    public static Detached java(PbsConf conf, String title, String role, List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of(conf.libexec().resolve("partita-java").toString(), role));
        command.addAll(arguments);
        return start(conf, title, command);
    }

    public static Detached start(PbsConf conf, String title, List<String> command) {
        Path console = conf.home().consoleLogs().resolve(title);
        try {
            Disk.createPrivateDirectory(conf.home().consoleLogs());
        } catch (IOException e) {
            throw Disk.cannotWrite(console, e);
        }
        ProcessBuilder program = Programs.clean(
                        Stream.concat(Stream.of("setsid"), command.stream()).toList())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(console.toFile()))
                .redirectErrorStream(true);
        program.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
        long consoleStart = console.toFile().length();
        return new Detached(Programs.start(program), console, consoleStart);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public Path console() {
        return console;
    }

    /** Why it ended. */
    public String lastWords() {
        return lastLine(output()).orElseGet(() -> "it ended with status " + process.exitValue());
    }

    /** Passes over the indented lines of a stack trace. */
    public static Optional<String> lastLine(String output) {
        return output.lines()
                .filter(line -> !line.isBlank() && !Character.isWhitespace(line.charAt(0)))
                .reduce((earlier, later) -> later);
    }

    /** A daemon's last line, or what to do if that is the JVM's on running out of heap. */
    public static String explained(String role, String lastLine) {
        String key = "PARTITA_" + role.toUpperCase(Locale.ROOT) + "_JAVA_OPTIONS";
        return lastLine.contains("OutOfMemoryError: Java heap space")
                ? "its heap is too small for what it has to hold; give it a larger one in pbs.conf, as with " + key
                        + "=-Xmx4g, and run 'partita up'"
                : lastLine;
    }

    /** The beginning of what it has printed. */
    public String output() {
        try (InputStream in = Files.newInputStream(console)) {
            // The file may have been rotated since.
            in.skipNBytes(Files.size(console) < consoleStart ? 0 : consoleStart);
            return new String(in.readNBytes(MOST_BYTES_READ), UTF_8);
        } catch (IOException e) {
            throw new Fatal("cannot read " + console + "; run this as the owner of the cluster's home", e);
        }
    }
}
