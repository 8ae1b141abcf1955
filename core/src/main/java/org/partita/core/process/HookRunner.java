package org.partita.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.home.PbsConf;
import org.partita.core.hook.HookResponse;
import org.partita.core.job.Script;
import org.partita.core.json.Json;
import org.partita.core.value.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs hooks from a directory that only this daemon's user can enter. This class is thread-safe. */
public final class HookRunner {
    /**
     * The version of the hooks' JSON. It increases only when a field of an event or a response changes its meaning or
     * is removed.
     */
    private static final int FORMAT_VERSION = 1;

    private static final Logger LOG = LoggerFactory.getLogger(HookRunner.class);
    private static final int MAX_LOG_LINE_LENGTH = 4000;
    private static final int FIRST_LINE_BYTES = 128;
    private static final long INSTALL_TIMEOUT_SECONDS = 30;
    private static final String INSTALL_SCRIPT = """
            umask 077 && mkdir -p "$1" && cat >"$1/.new" && chmod u+x "$1/.new" && mv -f "$1/.new" "$1/$2"
            """;

    private final PbsConf conf;
    private final Path directory;

    public HookRunner(PbsConf conf, Path directory) {
        this.conf = conf;
        this.directory = directory;
    }

    /** Runs a hook. The map holds the fields that this event has in addition to those common to all events. */
    public HookResponse run(Hook hook, HookEvent event, Map<String, ?> eventFields) {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("version", FORMAT_VERSION);
        document.put("event", event.text());
        document.put("hook", hook.name());
        document.put("server", conf.server());
        document.putAll(eventFields);
        SiteProgram.Result result = install(hook)
                .orElseGet(() -> program(List.of(directory.resolve(hook.name()).toString()), hook.timeoutSeconds())
                        .run((Json.text(document) + "\n").getBytes(UTF_8)));
        log("Hook " + hook.name(), result.errors());
        HookResponse response = result.failure() == null
                ? HookResponse.parse(event, result.output())
                : HookResponse.failed(result.failure());
        if (response.failure() != null) {
            LOG.warn("Hook {} {} at {}", hook.name(), response.failure(), event.text());
        }
        return response;
    }

    /** Runs a file that the site has put on this host, such as a prologue, unless others could have changed it. */
    public SiteProgram.Result run(Path file, List<String> arguments, long timeoutSeconds) {
        SiteProgram.Result result;
        try {
            FileTrustCheck.requireTrusted(file);
            requireUnixLines(file);
            List<String> command = Stream.concat(Stream.of(file.toString()), arguments.stream())
                    .toList();
            result = program(command, timeoutSeconds).run(new byte[0]);
        } catch (IOException e) {
            result = SiteProgram.Result.notRun(e);
        }
        log(file.toString(), result.output() + result.errors());
        if (result.failure() != null) {
            LOG.warn("{} {}", file, result.failure());
        }
        return result;
    }

    private SiteProgram program(List<String> command, long timeoutSeconds) {
        Map<String, String> variables = Map.of(
                "PATH",
                conf.bin() + ":" + SiteProgram.SYSTEM_PATH,
                PbsConf.FILE_VARIABLE,
                conf.file().toString());
        return new SiteProgram(command, variables, timeoutSeconds);
    }

    /** Writes the hook's program to its file unless that is up to date. Returns the failure, if there is one. */
    private synchronized Optional<SiteProgram.Result> install(Hook hook) {
        byte[] program = hook.program().bytes();
        try {
            Path file = directory.resolve(hook.name());
            if (Files.exists(file) && Arrays.equals(Files.readAllBytes(file), program)) {
                return Optional.empty();
            }
        } catch (IOException e) {
            return Optional.of(SiteProgram.Result.notRun(e));
        }
        // A child process writes the file. If this JVM had it open while another process was forked, running it would
        // fail with "text file busy".
        List<String> command = List.of("/bin/sh", "-c", INSTALL_SCRIPT, "sh", directory.toString(), hook.name());
        return Optional.ofNullable(
                        program(command, INSTALL_TIMEOUT_SECONDS).run(program).failure())
                .map(failure -> SiteProgram.Result.notRun(new IOException("writing it " + failure)));
    }

    /**
     * Refuses a script with Windows line ends or a byte-order mark, for which the system would only report that the
     * file is not found.
     */
    private static void requireUnixLines(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            Script start = new Script(in.readNBytes(FIRST_LINE_BYTES));
            if (!start.equals(start.withUnixLineEndings())) {
                throw new IOException(file + " has Windows line ends or a byte-order mark; save it without");
            }
        }
    }

    private static void log(String who, String output) {
        if (!output.isBlank()) {
            LOG.info("{} says: {}", who, Text.excerpt(output.strip().replace("\n", " | "), MAX_LOG_LINE_LENGTH));
        }
    }
}
