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
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeTable;

/**
 * Turns an object's attributes into the fields of a listing, in the order of the attribute table. Booleans and lists
 * become text, as they are in PBS's JSON.
 */
public final class AttributeFormatter {
    private static final DateTimeFormatter CTIME =
            DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.ROOT);

    /** An attribute, and the two parts of its name. */
    private record SplitName(
            Attribute<?> attribute, @Nullable String group, String member) {
        static SplitName of(Attribute<?> attribute) {
            String name = attribute.name();
            int dot = name.indexOf('.');
            return new SplitName(attribute, dot < 0 ? null : name.substring(0, dot), name.substring(dot + 1));
        }
    }

    /** Caches the last formatted time, since the times of an object and of its neighbours are mostly the same. */
    private static final class CachingDateFormatter {
        private final DateTimeFormatter format;
        private long lastTime = Long.MIN_VALUE;
        private String lastText = "";

        CachingDateFormatter(DateTimeFormatter format) {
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

    private final SplitName[] attributes;
    private final Map<String, UnaryOperator<JsonNode>> conversions = new HashMap<>();

    public AttributeFormatter(AttributeTable table) {
        this.attributes = table.all().stream().map(SplitName::of).toArray(SplitName[]::new);
    }

    /** Shows times as dates instead of seconds since 1970. */
    public AttributeFormatter withDates(ZoneId zone) {
        return withDates(CTIME.withZone(zone));
    }

    public AttributeFormatter withDates(DateTimeFormatter format) {
        CachingDateFormatter dates = new CachingDateFormatter(format);
        Stream.of(attributes)
                .map(SplitName::attribute)
                .filter(attribute -> attribute.shape() == AttributeShape.TIME)
                .forEach(attribute -> withTextConversion(attribute, dates::text));
        return this;
    }

    public AttributeFormatter withConversion(Attribute<?> attribute, UnaryOperator<JsonNode> conversion) {
        conversions.put(attribute.name(), conversion);
        return this;
    }

    public AttributeFormatter withTextConversion(Attribute<?> attribute, Function<JsonNode, String> conversion) {
        return withConversion(attribute, value -> TextNode.valueOf(conversion.apply(value)));
    }

    public List<ListingField> toFields(ApiObject object) {
        List<ListingField> fields = new ArrayList<>(attributes.length);
        for (SplitName parts : attributes) {
            JsonNode value =
                    (parts.group() == null ? object.json() : object.json().path(parts.group())).get(parts.member());
            if (value != null) {
                add(fields, parts, value);
            }
        }
        return fields;
    }

    private void add(List<ListingField> fields, SplitName parts, JsonNode value) {
        Attribute<?> attribute = parts.attribute();
        String name = attribute.name();
        if (attribute.shape() == AttributeShape.LIMITS) {
            fields.add(new ListingField(null, name, value, true));
            return;
        }
        if (attribute.shape() == AttributeShape.RESOURCE_LIMITS) {
            value.forEachEntry((resource, limits) -> fields.add(new ListingField(name, resource, limits, true)));
            return;
        }
        if (attribute.shape() == AttributeShape.RESOURCES) {
            value.forEachEntry(
                    (resource, amount) -> fields.add(new ListingField(name, resource, defaultConversion(amount))));
            return;
        }
        JsonNode shown = conversions
                .getOrDefault(name, AttributeFormatter::defaultConversion)
                .apply(value);
        fields.add(new ListingField(parts.group(), parts.member(), shown));
    }

    private static JsonNode defaultConversion(JsonNode value) {
        return value.isBoolean() || value.isArray() ? TextNode.valueOf(ApiObject.textOf(value)) : value;
    }
}
