package org.partita.core.resource;

import java.util.Locale;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Size;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** The types that a resource can have. */
public enum ResourceType {
    LONG,
    FLOAT,
    SIZE,
    DURATION,
    BOOLEAN,
    STRING,
    STRING_ARRAY;

    public boolean isNumeric() {
        return this == LONG || this == FLOAT || this == SIZE || this == DURATION;
    }

    public Value parse(String text) {
        return switch (this) {
            case LONG -> IntegerValue.parse(text);
            case FLOAT -> DecimalValue.parse(text);
            case SIZE -> Size.parse(text);
            case DURATION -> DurationValue.parse(text);
            case BOOLEAN -> BooleanValue.parse(text);
            case STRING -> Text.parse(text);
            case STRING_ARRAY -> TextList.parse(text);
        };
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
