package org.partita.commands.layout;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.Resources;

/** A job or a configuration object as the REST API returns it. */
public record ApiObject(JsonNode json) {
    /** A job's id, or another object's name. */
    public String name() {
        return json.path(json.has("id") ? "id" : "name").asText();
    }

    public Optional<JsonNode> find(Attribute<?> attribute) {
        String name = attribute.name();
        int dot = name.indexOf('.');
        return Optional.ofNullable(
                dot < 0 ? json.get(name) : json.path(name.substring(0, dot)).get(name.substring(dot + 1)));
    }

    public Optional<String> text(Attribute<?> attribute) {
        return find(attribute).map(ApiObject::textOf);
    }

    public Optional<Long> number(Attribute<Long> attribute) {
        return find(attribute).map(JsonNode::asLong);
    }

    public boolean isTrue(Attribute<Boolean> attribute) {
        return find(attribute).filter(JsonNode::asBoolean).isPresent();
    }

    public List<String> list(Attribute<List<String>> attribute) {
        return find(attribute).map(ApiObject::items).orElse(List.of());
    }

    public Optional<String> resource(Attribute<Resources> attribute, String resource) {
        return find(attribute).map(resources -> resources.get(resource)).map(ApiObject::textOf);
    }

    public static List<String> items(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /**
     * Formats a value as PBS writes it. A JSON object is formatted as an environment, which is the only object that
     * counts as one value.
     */
    public static String textOf(JsonNode value) {
        return switch (value.getNodeType()) {
            case BOOLEAN -> new BooleanValue(value.asBoolean()).text();
            case NUMBER ->
                value.isIntegralNumber()
                        ? value.asText()
                        : value.decimalValue().stripTrailingZeros().toPlainString();
            case ARRAY -> String.join(",", items(value));
            case OBJECT ->
                value.propertyStream()
                        .map(variable -> variable.getKey() + "="
                                + variable.getValue()
                                        .asText()
                                        .replace("\\", "\\\\")
                                        .replace(",", "\\,"))
                        .collect(Collectors.joining(","));
            default -> value.asText();
        };
    }
}
