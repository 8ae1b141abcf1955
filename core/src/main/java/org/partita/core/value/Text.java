package org.partita.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;

/** One line of text. */
public record Text(String text) implements Value {
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    /** Refuses control characters, with which a value could forge lines of a listing or a log. */
    public static Text parse(String text) {
        InputLimit.VALUE_LENGTH.check(text.length());
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.BAD_VALUE.because("control characters are not allowed");
        }
        return new Text(requireValidUnicode(text));
    }

    /**
     * Validates a name under which usage is stored. It must also be short: a row of a PostgreSQL index holds about
     * 2,700 bytes, and may need four such names.
     */
    public static String requireIndexableKey(String text) {
        InputLimit.KEY_BYTES.check(parse(text).text().getBytes(UTF_8).length);
        return text;
    }

    /** Refuses a lone surrogate. JSON can represent one but UTF-8 cannot, so it could be neither stored nor printed. */
    public static String requireValidUnicode(String text) {
        if (text.codePoints().anyMatch(Text::isLoneSurrogate)) {
            throw ErrorCode.BAD_VALUE.because("it is not valid Unicode, since it has half a surrogate pair");
        }
        return text;
    }

    /**
     * Replaces each NUL and each lone surrogate with the replacement character. Use it for text that cannot be refused.
     */
    public static String replaceUnstorable(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == 0 || Character.isSurrogate(text.charAt(i))) {
                int[] points = text.codePoints()
                        .map(point -> point == 0 || isLoneSurrogate(point) ? REPLACEMENT_CHARACTER : point)
                        .toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }

    private static boolean isLoneSurrogate(int codePoint) {
        return Character.getType(codePoint) == Character.SURROGATE;
    }

    /** Truncates and sanitises any text for use in a comment or a log line. */
    public static String excerpt(String text, int maxLength) {
        String start = text.length() > maxLength ? text.substring(0, maxLength - 3) + "..." : text;
        return start.replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }
}
