package org.partita.server.http.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.TreeMap;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeType;
import org.partita.core.json.Json;
import org.partita.server.http.ResponseContent;

/** Generates JSON schemas for attribute values. */
final class AttributeJsonSchemas {
    private AttributeJsonSchemas() {}

    static ObjectNode of(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    static ObjectNode arrayOf(ObjectNode item) {
        return of("array").set("items", item);
    }

    static ObjectNode mapOf(ObjectNode value) {
        return of("object").set("additionalProperties", value);
    }

    static ObjectNode scalar() {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        schema.putArray("type").add("string").add("number").add("boolean");
        return schema;
    }

    static ObjectNode of(AttributeType<?> type) {
        return switch (type.shape()) {
            case BOOLEAN -> of("boolean");
            case NUMBER ->
                type.syntaxHelp().matches("(integer|seconds).*") ? of("integer").put("format", "int64") : of("number");
            case TIME -> of("integer").put("format", "int64");
            case DURATION, TEXT -> of("string");
            case LIST, LIMITS -> arrayOf(of("string"));
            case RESOURCES -> mapOf(scalar());
            case RESOURCE_LIMITS -> mapOf(arrayOf(of("string")));
            case VARIABLES -> mapOf(of("string"));
        };
    }

    static String describe(String help, AttributeType<?> type) {
        return help + " (" + (type.shape() == AttributeShape.TIME ? "seconds since 1970" : type.syntaxHelp()) + ")";
    }

    /** An attribute whose name has a dot becomes a property of a nested object. */
    static ObjectNode of(ResponseContent.Attributes content) {
        ObjectNode schema = of("object").put("description", content.description());
        schema.putArray("required").add(content.key());
        ObjectNode properties = schema.putObject("properties").set(content.key(), of("string"));
        for (Attribute<?> attribute : content.table().all()) {
            String[] path = attribute.name().split("\\.", 2);
            ObjectNode within = properties;
            if (path.length > 1) {
                within = properties
                        .withObjectProperty(path[0])
                        .put("type", "object")
                        .withObjectProperty("properties");
            }
            String description = describe(attribute.help(), attribute.type());
            within.set(path[path.length - 1], of(attribute.type()).put("description", description));
        }
        new TreeMap<>(content.others())
                .forEach((name, help) -> properties.set(name, of("string").put("description", help)));
        return schema;
    }
}
