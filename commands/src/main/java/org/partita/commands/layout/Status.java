package org.partita.commands.layout;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.value.Flag;
import org.partita.core.value.Resources;

/** A job or a configured object as the REST API gives it. */
public record Status(JsonNode json) {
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
        return find(attribute).map(Status::textOf);
    }

    public Optional<Long> number(Attribute<Long> attribute) {
        return find(attribute).map(JsonNode::asLong);
    }

    public boolean is(Attribute<Boolean> attribute) {
        return find(attribute).filter(JsonNode::asBoolean).isPresent();
    }

    public List<String> list(Attribute<List<String>> attribute) {
        return find(attribute).map(Status::items).orElse(List.of());
    }

    public Optional<String> resource(Attribute<Resources> attribute, String resource) {
        return find(attribute).map(resources -> resources.get(resource)).map(Status::textOf);
    }

    public static List<String> items(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** A value as PBS writes it. The only objects that are one value are environments. */
    public static String textOf(JsonNode value) {
        return switch (value.getNodeType()) {
            case BOOLEAN -> new Flag(value.asBoolean()).text();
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
