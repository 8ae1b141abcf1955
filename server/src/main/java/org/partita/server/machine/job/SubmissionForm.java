package org.partita.server.machine.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.Submission;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;
import org.partita.core.job.StartVariables;
import org.partita.core.qsub.Words;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.ByteText;

/** Reads the fields of a submission, and refuses those that are malformed or too large. */
final class SubmissionForm extends JobForm {
    private final Submission submission;

    private final Map<String, String> variables;

    SubmissionForm(Submission submission) {
        super(
                submission.attributes(),
                submission.resources(),
                orEmpty(submission.variables()).get("PBS_O_WORKDIR"));
        this.submission = submission;
        variables = orEmpty(submission.variables());
        Limit.VARIABLES.check(variables.size());
        long bodies = Stream.of(submission.script(), submission.scriptBase64(), submission.command())
                .filter(Objects::nonNull)
                .count();
        if (bodies != 1 || List.of().equals(submission.command())) {
            throw ErrorCode.INVALID_REQUEST.because("give exactly one of script, script_base64 and command");
        }
    }

    /** The queue that it names, without any server. */
    Optional<String> queue() {
        return find(JobAttributes.QUEUE)
                .map(destination -> destination.split("@", -1)[0])
                .filter(queue -> !queue.isEmpty());
    }

    Script script() {
        Script script = Optional.ofNullable(submission.script())
                .map(Script::of)
                .orElse(Objects.requireNonNullElse(submission.scriptBase64(), Script.NONE));
        Limit.SCRIPT_BYTES.check(script.size());
        return script;
    }

    JobInput input(String queue, String host) {
        List<String> command = Objects.requireNonNullElse(submission.command(), List.of());
        long bytes = command.stream().mapToLong(SubmissionForm::bytesAsCString).sum();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (variable.getKey().isEmpty() || variable.getKey().contains("=")) {
                throw ErrorCode.BAD_VALUE.about("Variable_List").because("a name may not be empty or hold '='");
            }
            bytes += bytesAsCString(variable.getKey()) + bytesAsCString(variable.getValue());
        }
        Limit.ENVIRONMENT_BYTES.check(bytes);
        try {
            Words.arguments(variables.getOrDefault(StartVariables.ARGUMENTS, ""));
        } catch (UsageError e) {
            throw ErrorCode.BAD_VALUE.about(StartVariables.ARGUMENTS).because(String.valueOf(e.getMessage()));
        }
        Map<String, String> all = new LinkedHashMap<>(variables);
        all.put("PBS_O_QUEUE", queue);
        all.put("PBS_O_HOST", host);
        // A command line may hold any character, so it is not read as one line of text.
        String arguments = text(JobAttributes.SUBMIT_ARGUMENTS);
        Limit.ENVIRONMENT_BYTES.check(arguments == null ? 0 : arguments.length());
        return new JobInput(all, command, arguments);
    }

    private static long bytesAsCString(String text) {
        if (text.indexOf('\0') >= 0) {
            throw ErrorCode.BAD_VALUE.because("a variable or an argument may not hold a NUL character");
        }
        return ByteText.encode(text).length + 1L;
    }
}
