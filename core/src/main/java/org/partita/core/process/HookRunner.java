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
import org.partita.core.home.PbsConf;
import org.partita.core.home.Trust;
import org.partita.core.hook.Answer;
import org.partita.core.job.Script;
import org.partita.core.json.Json;
import org.partita.core.value.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs hooks from a directory that only this daemon's user can enter. Any thread may use it. */
public final class HookRunner {
    /** Goes up only when a field of an event or an answer changes its meaning or goes away. */
    private static final int FORMAT_VERSION = 1;

    private static final Logger LOG = LoggerFactory.getLogger(HookRunner.class);
    private static final int LONGEST_LOG_LINE = 4000;
    private static final int FIRST_LINE_BYTES = 128;
    private static final long INSTALL_SECONDS = 30;
    private static final String INSTALL = """
            umask 077 && mkdir -p "$1" && cat >"$1/.new" && chmod u+x "$1/.new" && mv -f "$1/.new" "$1/$2"
            """;

    private final PbsConf conf;
    private final Path directory;

    public HookRunner(PbsConf conf, Path directory) {
        this.conf = conf;
        this.directory = directory;
    }

    /** Runs a hook. The facts are the fields that the event has beyond those of every event. */
    public Answer run(Hook hook, HookEvent event, Map<String, ?> facts) {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("version", FORMAT_VERSION);
        document.put("event", event.text());
        document.put("hook", hook.name());
        document.put("server", conf.server());
        document.putAll(facts);
        SiteProgram.Result result = install(hook)
                .orElseGet(() -> program(List.of(directory.resolve(hook.name()).toString()), hook.alarmSeconds())
                        .run((Json.text(document) + "\n").getBytes(UTF_8)));
        log("Hook " + hook.name(), result.errors());
        Answer answer =
                result.failure() == null ? Answer.parse(event, result.output()) : Answer.failed(result.failure());
        if (answer.failure() != null) {
            LOG.warn("Hook {} {} at {}", hook.name(), answer.failure(), event.text());
        }
        return answer;
    }

    /** Runs a file that the site has put on this host, such as a prologue, unless others could have changed it. */
    public SiteProgram.Result run(Path file, List<String> arguments, long seconds) {
        SiteProgram.Result result;
        try {
            Trust.require(file);
            requireUnixLines(file);
            List<String> command = Stream.concat(Stream.of(file.toString()), arguments.stream())
                    .toList();
            result = program(command, seconds).run(new byte[0]);
        } catch (IOException e) {
            result = SiteProgram.Result.notRun(e);
        }
        log(file.toString(), result.output() + result.errors());
        if (result.failure() != null) {
            LOG.warn("{} {}", file, result.failure());
        }
        return result;
    }

    private SiteProgram program(List<String> command, long seconds) {
        Map<String, String> variables = Map.of(
                "PATH",
                conf.bin() + ":" + SiteProgram.SYSTEM_PATH,
                PbsConf.FILE_VARIABLE,
                conf.file().toString());
        return new SiteProgram(command, variables, seconds);
    }

    /** Gives what went wrong, if anything did. */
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
        // A child writes it: a process forked while this JVM had it open would make it "text file busy".
        List<String> command = List.of("/bin/sh", "-c", INSTALL, "sh", directory.toString(), hook.name());
        return Optional.ofNullable(
                        program(command, INSTALL_SECONDS).run(program).failure())
                .map(failure -> SiteProgram.Result.notRun(new IOException("writing it " + failure)));
    }

    /** The system would only say that the file is not found. */
    private static void requireUnixLines(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            Script start = new Script(in.readNBytes(FIRST_LINE_BYTES));
            if (!start.equals(start.withUnixLines())) {
                throw new IOException(file + " has Windows line ends or a byte-order mark; save it without");
            }
        }
    }

    private static void log(String who, String printed) {
        if (!printed.isBlank()) {
            LOG.info("{} says: {}", who, Text.excerpt(printed.strip().replace("\n", " | "), LONGEST_LOG_LINE));
        }
    }
}
