package org.partita.server.rest.job;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.Submission;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Script;
import org.partita.core.qsub.Directives;
import org.partita.core.qsub.Draft;
import org.partita.core.qsub.JobScript;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.qsub.Surroundings;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.UsageError;
import org.partita.server.machine.Caller;
import org.partita.server.writer.Writer;

/** Does for a submission what qsub does with a script: mends its line ends, and lets its directives fill what is left open. */
public record ScriptReader(Vertx vertx, Writer writer, JobFinder finder, ZoneId zone) {
    private static final String WORKDIR = "PBS_O_WORKDIR";
    private static final int LONGEST_READ_AT_ONCE = 4096;

    private record Read(JobScript script, Draft directed) {}

    /** The request's variables stand in for the shell's. Its files are out of the server's sight. */
    private record Sender(Map<String, String> variables, ZonedDateTime now, String serverName) implements Surroundings {
        @Override
        public Optional<String> variable(String name) {
            return Optional.ofNullable(variables.get(name));
        }

        @Override
        public Optional<String> home() {
            Optional<String> home = variable("PBS_O_HOME").or(() -> variable("HOME"));
            if (home.isEmpty() && variables.containsKey(WORKDIR)) {
                throw ErrorCode.BAD_VALUE.because("~ needs the variable PBS_O_HOME beside " + WORKDIR);
            }
            // Without a directory, relative paths start from the home.
            return home.or(() -> Optional.of("."));
        }

        @Override
        public Optional<String> directory() {
            return variable(WORKDIR);
        }

        @Override
        public boolean isDirectory(String path) {
            return path.matches("(?s)(.*/)?\\.\\.?");
        }
    }

    Future<Submission> read(Caller caller, Submission asked, Consumer<String> warn) {
        boolean hasScript = (asked.script() == null) != (asked.scriptBase64() == null);
        if (asked.verbatim() || !hasScript) {
            return asked.directivePrefix() == null
                    ? Future.succeededFuture(asked)
                    : Future.failedFuture(ErrorCode.INVALID_REQUEST.because(
                            "directive_prefix is for one script that is not verbatim"));
        }
        Sender sender = new Sender(
                orEmpty(asked.variables()),
                Instant.ofEpochSecond(writer.now()).atZone(zone),
                writer.view().server().name());
        // A large script would hold up the event loop, and a small one costs less than a change of threads.
        Future<Read> parsed = (asked.script() != null && asked.script().length() <= LONGEST_READ_AT_ONCE)
                ? Future.succeededFuture().map(none -> parse(asked, sender))
                : vertx.executeBlocking(() -> parse(asked, sender), false);
        return parsed.onSuccess(read -> read.directed().warnings().forEach(warn))
                .compose(read -> lookUpFailed(caller, read.directed()).map(done -> merged(asked, read)))
                .recover(failure -> Future.failedFuture(
                        failure instanceof Failure || failure instanceof UsageError
                                ? ErrorCode.INVALID_REQUEST.because(
                                        requireNonNull(failure.getMessage()).strip())
                                : failure));
    }

    private static Read parse(Submission asked, Sender sender) {
        Script saved = asked.script() == null ? requireNonNull(asked.scriptBase64()) : Script.of(asked.script());
        JobScript script = new JobScript(saved.bytes());
        Draft directed = Directives.of(
                script,
                Objects.requireNonNullElse(asked.directivePrefix(), Directives.DEFAULT_PREFIX),
                new Draft(sender, orEmpty(asked.attributes()).keySet()));
        if (directed.blocks().orElse(false)) {
            throw new Failure(
                    2, "-W block=true is for qsub; a program waits with GET " + Api.JOBS + "/ID?wait=SECONDS");
        }
        return new Read(script, directed);
    }

    private Future<Void> lookUpFailed(Caller caller, Draft directed) {
        return directed.repeatedArray()
                .map(array -> finder.readable(caller, JobFinder.number(array))
                        .compose(finder::failedIn)
                        .<Void>map(failed -> {
                            directed.repeat(failed.text());
                            return null;
                        }))
                .orElseGet(Future::succeededFuture);
    }

    private static Submission merged(Submission asked, Read read) {
        Draft directed = read.directed();
        Map<String, String> variables = directed.variables();
        variables.putAll(orEmpty(asked.variables()));
        return Submission.verbatim(
                null,
                new Script(read.script().bytes()),
                asked.command(),
                RepeatedOptions.over(orEmpty(asked.attributes()), directed.attributes()),
                over(asked.resources(), directed.resources()),
                variables);
    }

    private static Map<String, String> over(@Nullable Map<String, String> given, Map<String, String> directed) {
        Map<String, String> both = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        both.putAll(directed);
        both.putAll(orEmpty(given));
        return both;
    }

    private static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return Objects.requireNonNullElse(map, Map.of());
    }
}
