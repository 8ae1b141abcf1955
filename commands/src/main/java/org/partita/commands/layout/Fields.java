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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Shape;

/** Lists an object's attributes in the order of their table. Booleans and lists become text, as they are in PBS's JSON. */
public final class Fields {
    private static final DateTimeFormatter CTIME =
            DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.ROOT);

    /** An attribute, and the two parts of its name. */
    private record Named(Attribute<?> attribute, @Nullable String group, String member) {
        static Named of(Attribute<?> attribute) {
            String name = attribute.name();
            int dot = name.indexOf('.');
            return new Named(attribute, dot < 0 ? null : name.substring(0, dot), name.substring(dot + 1));
        }
    }

    /** The times of an object, and of its neighbours, are mostly the same. */
    private static final class Dates {
        private final DateTimeFormatter format;
        private long lastTime = Long.MIN_VALUE;
        private String lastText = "";

        Dates(DateTimeFormatter format) {
            this.format = format;
        }

        String text(JsonNode time) {
            if (time.asLong() != lastTime) {
                lastTime = time.asLong();
                lastText = format.format(Instant.ofEpochSecond(lastTime));
            }
            return lastText;
        }
    }

    private final Named[] attributes;
    private final Map<String, UnaryOperator<JsonNode>> conversions = new HashMap<>();

    public Fields(AttributeTable table) {
        this.attributes = table.all().stream().map(Named::of).toArray(Named[]::new);
    }

    /** Shows times as dates instead of seconds since 1970. */
    public Fields withDates(ZoneId zone) {
        return withDates(CTIME.withZone(zone));
    }

    public Fields withDates(DateTimeFormatter format) {
        Dates dates = new Dates(format);
        Stream.of(attributes)
                .map(Named::attribute)
                .filter(attribute -> attribute.shape() == Shape.TIME)
                .forEach(attribute -> withText(attribute, dates::text));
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
        List<Field> fields = new ArrayList<>(attributes.length);
        for (Named named : attributes) {
            JsonNode value =
                    (named.group() == null ? object.json() : object.json().path(named.group())).get(named.member());
            if (value != null) {
                add(fields, named, value);
            }
        }
        return fields;
    }

    private void add(List<Field> fields, Named named, JsonNode value) {
        Attribute<?> attribute = named.attribute();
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
        JsonNode shown = conversions.getOrDefault(name, Fields::plain).apply(value);
        fields.add(new Field(named.group(), named.member(), shown));
    }

    private static JsonNode plain(JsonNode value) {
        return value.isBoolean() || value.isArray() ? TextNode.valueOf(Status.textOf(value)) : value;
    }
}
