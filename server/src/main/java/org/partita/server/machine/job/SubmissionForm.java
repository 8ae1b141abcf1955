package org.partita.server.machine.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;
import org.partita.core.value.Value;

/** Reads the fields of a submission, and refuses those that are malformed or too large. */
final class SubmissionForm {
    private static final Pattern HOST_PREFIX = Pattern.compile("^[\\w.-]+:");
    private static final Set<Attribute<?>> GIVEN_ELSEWHERE = Set.of(
            JobAttributes.RESOURCE_LIST,
            JobAttributes.VARIABLE_LIST,
            JobAttributes.EXECUTABLE,
            JobAttributes.ARGUMENT_LIST);

    private final Submission submission;
    private final Map<String, String> attributes = new HashMap<>();
    private final Map<String, String> variables;

    SubmissionForm(Submission submission) {
        this.submission = submission;
        variables = orEmpty(submission.variables());
        orEmpty(submission.attributes()).forEach((name, text) -> {
            Attribute<?> attribute = JobAttributes.TABLE.require(name);
            if (attribute.setBy() == Role.SERVER || GIVEN_ELSEWHERE.contains(attribute)) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
            }
            attributes.put(attribute.name(), text);
        });
        long bodies = Stream.of(submission.script(), submission.scriptBase64(), submission.command())
                .filter(Objects::nonNull)
                .count();
        if (bodies != 1 || List.of().equals(submission.command())) {
            throw ErrorCode.INVALID_REQUEST.because("give exactly one of script, script_base64 and command");
        }
    }

    <T> Optional<T> find(Attribute<T> attribute) {
        return value(attribute).map(attribute.type().reader());
    }

    Settings options() {
        Settings options = Settings.NONE;
        for (Attribute<?> option : JobAttributes.options()) {
            Value value = value(option).orElse(null);
            options = value == null ? options : options.with(option, value);
        }
        return options;
    }

    private Optional<Value> value(Attribute<?> attribute) {
        try {
            return Optional.ofNullable(attributes.get(attribute.name()))
                    .map(attribute.type().parser());
        } catch (Refusal refusal) {
            throw refusal.about(attribute.name());
        }
    }

    /** The queue that it names, without any server. */
    Optional<String> queue() {
        return find(JobAttributes.QUEUE)
                .map(destination -> destination.split("@", -1)[0])
                .filter(queue -> !queue.isEmpty());
    }

    Map<String, String> resources() {
        return orEmpty(submission.resources());
    }

    /** An output path. It stays relative, to the owner's home, when the job names no working directory. */
    String path(Attribute<String> attribute, String defaultFile) {
        String path = find(attribute)
                .map(text -> HOST_PREFIX.matcher(text).replaceFirst(""))
                .filter(text -> !text.isEmpty())
                .orElse(defaultFile);
        String directory = variables.get("PBS_O_WORKDIR");
        if (directory != null && !path.startsWith("/")) {
            path = directory + (directory.endsWith("/") ? "" : "/") + path;
        }
        Limit.PATH_LENGTH.check(path.length());
        return path;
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
        Map<String, String> all = new LinkedHashMap<>(variables);
        all.put("PBS_O_QUEUE", queue);
        all.put("PBS_O_HOST", host);
        // A command line may hold any character, so it is not read as one line of text.
        String arguments = attributes.get(JobAttributes.SUBMIT_ARGUMENTS.name());
        Limit.ENVIRONMENT_BYTES.check(arguments == null ? 0 : arguments.length());
        return new JobInput(all, command, arguments);
    }

    private static long bytesAsCString(String text) {
        if (text.indexOf('\0') >= 0) {
            throw ErrorCode.BAD_VALUE.because("a variable or an argument may not hold a NUL character");
        }
        return text.getBytes(UTF_8).length + 1L;
    }

    private static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return map == null ? Map.of() : map;
    }
}
