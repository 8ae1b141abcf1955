package org.partita.commands.layout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of a long listing.
 *
 * @param group what comes before the dot, as in Resource_List.mem; JSON nests by it
 * @param itemised whether the value is an array that gets a line for each item, and is joined where keys must differ
 */
public record Field(@Nullable String group, String member, JsonNode value, boolean itemised) {
    public Field(@Nullable String group, String member, JsonNode value) {
        this(group, member, value, false);
    }

    public static Field of(String name, String text) {
        return new Field(null, name, TextNode.valueOf(text));
    }

    public String name() {
        return group == null ? member : group + "." + member;
    }

    public String text() {
        return Status.textOf(value);
    }

    public List<String> lines() {
        return itemised ? Status.items(value) : List.of(text());
    }
}
