package org.partita.server.job.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;
import org.partita.core.job.StartVariables;
import org.partita.core.qsub.ShellWords;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.ByteText;

/** Parses the fields of a submission, and refuses those that are malformed or too large. */
final class SubmissionParser extends JobAttributeParser {
    private final SubmitRequest submitRequest;
    private final Map<String, String> variables;

    SubmissionParser(SubmitRequest submitRequest) {
        super(
                submitRequest.attributes(),
                submitRequest.resources(),
                orEmpty(submitRequest.variables()).get(JobInput.WORKDIR));
        this.submitRequest = submitRequest;
        variables = orEmpty(submitRequest.variables());
        InputLimit.VARIABLES.check(variables.size());
        long bodies = Stream.of(submitRequest.script(), submitRequest.scriptBase64(), submitRequest.command())
                .filter(Objects::nonNull)
                .count();
        if (bodies != 1 || List.of().equals(submitRequest.command())) {
            throw ErrorCode.INVALID_REQUEST.because("give exactly one of script, script_base64 and command");
        }
    }

    /** Returns the queue that the submission names, without any server suffix. */
    Optional<String> queue() {
        return find(JobAttributes.QUEUE)
                .map(destination -> destination.split("@", -1)[0])
                .filter(queue -> !queue.isEmpty());
    }

    Script script() {
        Script script = Optional.ofNullable(submitRequest.script())
                .map(Script::of)
                .orElse(Objects.requireNonNullElse(submitRequest.scriptBase64(), Script.NONE));
        InputLimit.SCRIPT_BYTES.check(script.size());
        return script;
    }

    JobInput input(String queue, String host) {
        List<String> command = Objects.requireNonNullElse(submitRequest.command(), List.of());
        long bytes =
                command.stream().mapToLong(SubmissionParser::bytesAsCString).sum();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (variable.getKey().isEmpty() || variable.getKey().contains("=")) {
                throw ErrorCode.BAD_VALUE.about("Variable_List").because("a name may not be empty or hold '='");
            }
            bytes += bytesAsCString(variable.getKey()) + bytesAsCString(variable.getValue());
        }
        InputLimit.ENVIRONMENT_BYTES.check(bytes);
        try {
            ShellWords.splitArguments(variables.getOrDefault(StartVariables.ARGUMENTS, ""));
        } catch (UsageError e) {
            throw ErrorCode.BAD_VALUE.about(StartVariables.ARGUMENTS).because(String.valueOf(e.getMessage()));
        }
        Map<String, String> all = new LinkedHashMap<>(variables);
        all.put("PBS_O_QUEUE", queue);
        all.put("PBS_O_HOST", host);
        // A command line may contain any character, so it is not parsed as a single line of text.
        String arguments = text(JobAttributes.SUBMIT_ARGUMENTS);
        InputLimit.ENVIRONMENT_BYTES.check(arguments == null ? 0 : arguments.length());
        return new JobInput(all, command, arguments);
    }

    private static long bytesAsCString(String text) {
        if (text.indexOf('\0') >= 0) {
            throw ErrorCode.BAD_VALUE.because("a variable or an argument may not hold a NUL character");
        }
        return ByteText.encode(text).length + 1L;
    }
}
