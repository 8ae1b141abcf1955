package org.partita.core.hook;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.HookEvent;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.core.value.Text;

/**
 * What came of running a hook.
 *
 * @param failure why it gave no valid answer, in words that follow its name
 * @param body what it printed, with only the fields that its event allows
 */
public record Answer(@Nullable String failure, JsonNode body) {
    private static final int LONGEST_MESSAGE = 500;

    public static Answer failed(String failure) {
        return new Answer(failure, MissingNode.getInstance());
    }

    /** Printing nothing accepts the event as it is. */
    public static Answer parse(HookEvent event, String printed) {
        try {
            JsonNode body = Json.MAPPER.readTree(printed);
            if (!body.isMissingNode()) {
                check(event, "", body);
            }
            return new Answer(null, body);
        } catch (JsonProcessingException e) {
            return failed("printed something other than one JSON object: " + Text.excerpt(printed.strip(), 100));
        } catch (Refusal refusal) {
            return failed("gave a bad answer: " + Text.excerpt(String.valueOf(refusal.hint()), LONGEST_MESSAGE));
        }
    }

    public Optional<String> reject() {
        return message("reject");
    }

    public Optional<String> requeue() {
        return message("requeue");
    }

    public Optional<String> offline() {
        return message("offline");
    }

    /** What it sets at a path such as job.resources, by name. An empty value removes the name. */
    public Map<String, Optional<String>> changes(String path) {
        Map<String, Optional<String>> changes = new LinkedHashMap<>();
        body.at("/" + path.replace('.', '/'))
                .forEachEntry((name, value) -> changes.put(name, Optional.ofNullable(text(value))));
        return changes;
    }

    /** Applies the changes at a path, whose names the spelling turns into those of the map. */
    public Map<String, String> apply(String path, Map<String, String> before, UnaryOperator<String> spelling) {
        Map<String, String> after = new LinkedHashMap<>(before);
        changes(path)
                .forEach((name, value) -> after.compute(spelling.apply(name), (same, earlier) -> value.orElse(null)));
        return after;
    }

    private Optional<String> message(String field) {
        return Optional.ofNullable(body.path(field).textValue())
                .map(text -> text.isBlank() ? "no reason given" : text.strip().replaceAll("\\s+", " "))
                .map(text -> Text.excerpt(text, LONGEST_MESSAGE));
    }

    private static @Nullable String text(JsonNode value) {
        if (value.isNumber()) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        return value.isNull() ? null : value.asText();
    }

    private static void check(HookEvent event, String prefix, JsonNode object) {
        require(object.isObject(), prefix.isEmpty() ? "it must be an object" : prefix + "* must be in an object");
        object.forEachEntry((name, value) -> {
            String path = prefix + name;
            if (!name.contains(".") && event.answers().contains(path)) {
                checkValue(path, value);
            } else {
                require(
                        event.answers().stream().anyMatch(field -> field.startsWith(path + ".")),
                        event.text() + " takes no " + path + ", only " + String.join(", ", event.answers()));
                check(event, path + ".", value);
            }
        });
    }

    private static void checkValue(String path, JsonNode value) {
        if (path.contains(".")) {
            require(
                    value.isObject() && value.valueStream().allMatch(Answer::isPlain),
                    path + " must be an object of strings, numbers, booleans and nulls");
            value.forEachEntry((name, given) -> Text.requireWhole(name + "=" + given.asText()));
        } else {
            require(value.isTextual() || value.isNull(), path + " must be a string that says why");
        }
    }

    /** 1e999999999 is short as JSON, and a gigabyte in digits. */
    private static boolean isPlain(JsonNode value) {
        return value.isValueNode()
                && (!value.isNumber() || Math.abs((long) value.decimalValue().scale()) < 100);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw ErrorCode.BAD_VALUE.because(otherwise);
        }
    }
}
