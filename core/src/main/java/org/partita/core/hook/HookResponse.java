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
 * The result of running a hook.
 *
 * @param failure why the hook gave no valid response, worded to follow the hook's name in a message
 * @param body the JSON that the hook printed, which has only the fields that its event allows
 */
public record HookResponse(@Nullable String failure, JsonNode body) {
    private static final int MAX_MESSAGE_LENGTH = 500;

    public static HookResponse failed(String failure) {
        return new HookResponse(failure, MissingNode.getInstance());
    }

    /** Parses a hook's output. Empty output accepts the event unchanged. */
    public static HookResponse parse(HookEvent event, String output) {
        try {
            JsonNode body = Json.MAPPER.readTree(output);
            if (!body.isMissingNode()) {
                check(event, "", body);
            }
            return new HookResponse(null, body);
        } catch (JsonProcessingException e) {
            return failed("printed something other than one JSON object: " + Text.excerpt(output.strip(), 100));
        } catch (Refusal refusal) {
            return failed("gave a bad answer: " + Text.excerpt(String.valueOf(refusal.hint()), MAX_MESSAGE_LENGTH));
        }
    }

    public Optional<String> rejectReason() {
        return message("reject");
    }

    public Optional<String> requeueReason() {
        return message("requeue");
    }

    public Optional<String> offlineReason() {
        return message("offline");
    }

    /**
     * Returns the values that the hook sets under a path such as job.resources, by name. An empty value removes the
     * name.
     */
    public Map<String, Optional<String>> changes(String path) {
        Map<String, Optional<String>> changes = new LinkedHashMap<>();
        body.at("/" + path.replace('.', '/'))
                .forEachEntry((name, value) -> changes.put(name, Optional.ofNullable(text(value))));
        return changes;
    }

    /**
     * Applies the changes under a path to a copy of the map. The function converts the hook's names into the map's
     * keys.
     */
    public Map<String, String> applyChanges(
            String path, Map<String, String> before, UnaryOperator<String> canonicalName) {
        Map<String, String> after = new LinkedHashMap<>(before);
        changes(path)
                .forEach((name, value) ->
                        after.compute(canonicalName.apply(name), (same, earlier) -> value.orElse(null)));
        return after;
    }

    private Optional<String> message(String field) {
        return Optional.ofNullable(body.path(field).textValue())
                .map(text -> text.isBlank() ? "no reason given" : text.strip().replaceAll("\\s+", " "))
                .map(text -> Text.excerpt(text, MAX_MESSAGE_LENGTH));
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
            if (!name.contains(".") && event.responseFields().contains(path)) {
                checkValue(path, value);
            } else {
                require(
                        event.responseFields().stream().anyMatch(field -> field.startsWith(path + ".")),
                        event.text() + " takes no " + path + ", only " + String.join(", ", event.responseFields()));
                check(event, path + ".", value);
            }
        });
    }

    private static void checkValue(String path, JsonNode value) {
        if (path.contains(".")) {
            require(
                    value.isObject() && value.valueStream().allMatch(HookResponse::isBoundedScalar),
                    path + " must be an object of strings, numbers, booleans and nulls");
            value.forEachEntry((name, given) -> Text.requireValidUnicode(name + "=" + given.asText()));
        } else {
            require(value.isTextual() || value.isNull(), path + " must be a string that says why");
        }
    }

    /**
     * Numbers with huge exponents do not pass: 1e999999999 is short as JSON, but a gigabyte when written out in digits.
     */
    private static boolean isBoundedScalar(JsonNode value) {
        return value.isValueNode()
                && (!value.isNumber() || Math.abs((long) value.decimalValue().scale()) < 100);
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw ErrorCode.BAD_VALUE.because(problem);
        }
    }
}
