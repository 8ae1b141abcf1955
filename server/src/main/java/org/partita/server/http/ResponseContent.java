package org.partita.server.http;

import java.util.Map;
import org.partita.core.attribute.AttributeTable;

/** Declares the shape of a route's response. */
public sealed interface ResponseContent {
    /** The JSON of a record. */
    record Typed(Class<?> type) implements ResponseContent {}

    /**
     * An object with the attributes of a table.
     *
     * @param key the name of the field that identifies the object, which is always present
     * @param others the description of each additional text field, by its name
     */
    record Attributes(String name, String description, String key, AttributeTable table, Map<String, String> others)
            implements ResponseContent {}

    /** The fields of a record, plus one array of objects. */
    record Listing(Class<?> frame, String field, Attributes items) implements ResponseContent {}

    /** Server-sent events, whose data is the JSON of a record. */
    record Events(Class<?> type) implements ResponseContent {}

    record PlainText() implements ResponseContent {}
}
