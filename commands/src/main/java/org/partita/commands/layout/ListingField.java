package org.partita.commands.layout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of a long listing.
 *
 * @param group the part of the name before the dot, as in Resource_List.mem; JSON output nests by it
 * @param itemised whether the value is an array that gets one line for each item; the items are joined in formats whose
 *     keys must be unique
 */
public record ListingField(@Nullable String group, String member, JsonNode value, boolean itemised) {
    public ListingField(@Nullable String group, String member, JsonNode value) {
        this(group, member, value, false);
    }

    public static ListingField of(String name, String text) {
        return new ListingField(null, name, TextNode.valueOf(text));
    }

    public String name() {
        return group == null ? member : group + "." + member;
    }

    public String text() {
        return ApiObject.textOf(value);
    }

    public List<String> lines() {
        return itemised ? ApiObject.items(value) : List.of(text());
    }
}
