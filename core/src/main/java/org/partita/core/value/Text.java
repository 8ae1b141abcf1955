package org.partita.core.value;

import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;

/** One line of text. */
public record Text(String text) implements Value {
    /** Refuses control characters, with which a value could forge lines of a listing or a log. */
    public static Text parse(String text) {
        Limit.VALUE_LENGTH.check(text.length());
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.BAD_VALUE.because("control characters are not allowed");
        }
        return new Text(text);
    }

    /** Makes any text fit for a comment or a line of a log. */
    public static String excerpt(String text, int most) {
        String start = text.length() > most ? text.substring(0, most - 3) + "..." : text;
        return start.replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }
}
