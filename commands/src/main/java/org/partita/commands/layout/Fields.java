package org.partita.commands.layout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Shape;

/** Lists an object's attributes in the order of their table. Booleans and lists become text, as they are in PBS's JSON. */
public final class Fields {
    private static final DateTimeFormatter CTIME =
            DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.ROOT);

    private final List<Attribute<?>> attributes;
    private final Map<String, UnaryOperator<JsonNode>> conversions = new HashMap<>();

    public Fields(AttributeTable table) {
        this.attributes = table.all();
    }

    /** Shows times as dates instead of seconds since 1970. */
    public Fields withDates(ZoneId zone) {
        return withDates(CTIME.withZone(zone));
    }

    public Fields withDates(DateTimeFormatter format) {
        attributes.stream()
                .filter(attribute -> attribute.shape() == Shape.TIME)
                .forEach(attribute -> withText(attribute, time -> format.format(Instant.ofEpochSecond(time.asLong()))));
        return this;
    }

    public Fields with(Attribute<?> attribute, UnaryOperator<JsonNode> conversion) {
        conversions.put(attribute.name(), conversion);
        return this;
    }

    public Fields withText(Attribute<?> attribute, Function<JsonNode, String> conversion) {
        return with(attribute, value -> TextNode.valueOf(conversion.apply(value)));
    }

    public List<Field> of(Status object) {
        List<Field> fields = new ArrayList<>();
        for (Attribute<?> attribute : attributes) {
            object.find(attribute).ifPresent(value -> add(fields, attribute, value));
        }
        return fields;
    }

    private void add(List<Field> fields, Attribute<?> attribute, JsonNode value) {
        String name = attribute.name();
        if (attribute.shape() == Shape.LIMITS) {
            fields.add(new Field(null, name, value, true));
            return;
        }
        if (attribute.shape() == Shape.RESOURCE_LIMITS) {
            value.forEachEntry((resource, limits) -> fields.add(new Field(name, resource, limits, true)));
            return;
        }
        if (attribute.shape() == Shape.RESOURCES) {
            value.forEachEntry((resource, amount) -> fields.add(new Field(name, resource, plain(amount))));
            return;
        }
        int dot = name.indexOf('.');
        JsonNode shown = conversions.getOrDefault(name, Fields::plain).apply(value);
        fields.add(new Field(dot < 0 ? null : name.substring(0, dot), name.substring(dot + 1), shown));
    }

    private static JsonNode plain(JsonNode value) {
        return value.isBoolean() || value.isArray() ? TextNode.valueOf(Status.textOf(value)) : value;
    }
}
