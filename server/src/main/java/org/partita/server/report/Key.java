package org.partita.server.report;

import java.util.Locale;
import org.partita.core.attribute.AttributeType;
import org.partita.server.rest.http.Parameter;

/** What runs can be grouped by. */
public enum Key {
    USER("username"),
    GROUP("groupname"),
    PROJECT("project"),
    ACCOUNT("account"),
    QUEUE("queue"),
    PARTITION("partition");

    public static final Parameter<Key> BY =
            Parameter.of("by", AttributeType.choice(Key.class, Key::text), "What to add up by");

    private final String column;

    Key(String column) {
        this.column = column;
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** In the tables of runs and of stretches. */
    public String column() {
        return column;
    }
}
