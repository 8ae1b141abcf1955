package org.partita.server.job.service;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Script;
import org.partita.core.process.DaemonThreadPools;
import org.partita.core.qsub.JobScript;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.qsub.ScriptDirectives;
import org.partita.core.qsub.SubmissionDraft;
import org.partita.core.qsub.SubmitContext;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.UsageError;
import org.partita.server.os.BlockingExecutor;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/**
 * Processes the script of a REST submission as qsub would: fixes its line endings, and applies its directives to
 * whatever the request leaves unset.
 */
public record ScriptDirectiveReader(BlockingExecutor blocking, ReadView readView, JobFinder finder) {
    private static final String WORKDIR = "PBS_O_WORKDIR";
    private static final int MAX_EVENT_LOOP_SCRIPT_LENGTH = 4096;
    private static final Executor THREADS = DaemonThreadPools.create(20, "script reader");

    private record ParsedScript(JobScript script, SubmissionDraft directives) {}

    /** The request's variables take the place of the shell's environment. The server cannot see the client's files. */
    private record RequestContext(Map<String, String> variables, ZonedDateTime now, String serverName)
            implements SubmitContext {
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
        public Optional<String> workingDirectory() {
            return variable(WORKDIR);
        }

        @Override
        public boolean isDirectory(String path) {
            return path.matches("(?s)(.*/)?\\.\\.?");
        }
    }

    Future<SubmitRequest> read(AuthenticatedCaller caller, SubmitRequest submitted, Consumer<String> warn) {
        boolean hasScript = (submitted.script() == null) != (submitted.scriptBase64() == null);
        if (submitted.verbatim() || !hasScript) {
            return submitted.directivePrefix() == null
                    ? Future.succeededFuture(submitted)
                    : Future.failedFuture(ErrorCode.INVALID_REQUEST.because(
                            "directive_prefix is for one script that is not verbatim"));
        }
        RequestContext requestContext = new RequestContext(
                orEmpty(submitted.variables()),
                Instant.ofEpochSecond(readView.now())
                        .atZone(readView.serverIdentity().zone()),
                readView.view().server().name());
        // A large script is parsed on a worker thread so as not to block the event loop. For a small one, the thread
        // switch would cost more.
        Future<ParsedScript> parsed =
                (submitted.script() != null && submitted.script().length() <= MAX_EVENT_LOOP_SCRIPT_LENGTH)
                        ? Future.succeededFuture().map(none -> parse(submitted, requestContext))
                        : blocking.run(THREADS, () -> parse(submitted, requestContext));
        return parsed.onSuccess(
                        parsedScript -> parsedScript.directives().warnings().forEach(warn))
                .compose(parsedScript -> resolveFailedIndices(caller, parsedScript.directives())
                        .map(done -> merged(submitted, parsedScript)))
                .recover(failure -> Future.failedFuture(
                        failure instanceof CommandFailure || failure instanceof UsageError
                                ? ErrorCode.INVALID_REQUEST.because(
                                        requireNonNull(failure.getMessage()).strip())
                                : failure));
    }

    private static ParsedScript parse(SubmitRequest submitted, RequestContext requestContext) {
        Script saved =
                submitted.script() == null ? requireNonNull(submitted.scriptBase64()) : Script.of(submitted.script());
        JobScript script = new JobScript(saved.bytes());
        SubmissionDraft directives = ScriptDirectives.parse(
                script,
                Objects.requireNonNullElse(submitted.directivePrefix(), ScriptDirectives.DEFAULT_PREFIX),
                new SubmissionDraft(
                        requestContext, orEmpty(submitted.attributes()).keySet()));
        if (directives.blockOption().orElse(false)) {
            throw new CommandFailure(
                    2, "-W block=true is for qsub; a program waits with GET " + Api.JOBS + "/ID?wait=SECONDS");
        }
        return new ParsedScript(script, directives);
    }

    private Future<Void> resolveFailedIndices(AuthenticatedCaller caller, SubmissionDraft directives) {
        return directives
                .arrayToRetry()
                .map(array -> finder.readable(caller, JobFinder.parseId(array))
                        .compose(finder::failedSubjobs)
                        .<Void>map(failed -> {
                            directives.setFailedIndices(failed.text());
                            return null;
                        }))
                .orElseGet(Future::succeededFuture);
    }

    private static SubmitRequest merged(SubmitRequest submitted, ParsedScript parsedScript) {
        SubmissionDraft directives = parsedScript.directives();
        Map<String, String> variables = directives.variables();
        variables.putAll(orEmpty(submitted.variables()));
        return SubmitRequest.verbatim(
                null,
                new Script(parsedScript.script().bytes()),
                submitted.command(),
                RepeatedOptions.mergeSources(orEmpty(submitted.attributes()), directives.attributes()),
                overlay(submitted.resources(), directives.resources()),
                variables);
    }

    private static Map<String, String> overlay(@Nullable Map<String, String> given, Map<String, String> directives) {
        Map<String, String> both = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        both.putAll(directives);
        both.putAll(orEmpty(given));
        return both;
    }

    private static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return Objects.requireNonNullElse(map, Map.of());
    }
}
