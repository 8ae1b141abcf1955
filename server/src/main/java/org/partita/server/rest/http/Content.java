package org.partita.server.rest.http;

import java.util.Map;
import org.partita.core.attribute.AttributeTable;

/** What a route answers with. */
public sealed interface Content {
    /** The JSON of a record. */
    record Typed(Class<?> type) implements Content {}

    /**
     * An object with the attributes of a table.
     *
     * @param key the text that names it, which is always there
     * @param others what each other text beside the attributes means, by its name
     */
    record Attributes(String name, String description, String key, AttributeTable table, Map<String, String> others)
            implements Content {}

    /** The fields of a record, and an array beside them. */
    record Listing(Class<?> frame, String field, Attributes items) implements Content {}

    /** Server-sent events, whose data is the JSON of a record. */
    record Events(Class<?> type) implements Content {}

    record PlainText() implements Content {}
}
