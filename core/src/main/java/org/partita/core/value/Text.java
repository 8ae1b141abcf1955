package org.partita.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;

/** One line of text. */
public record Text(String text) implements Value {
    private static final int REPLACEMENT = 0xFFFD;

    /** Refuses control characters, with which a value could forge lines of a listing or a log. */
    public static Text parse(String text) {
        Limit.VALUE_LENGTH.check(text.length());
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.BAD_VALUE.because("control characters are not allowed");
        }
        return new Text(requireWhole(text));
    }

    /** The same for a name that usage is kept under. A row of PostgreSQL's indexes holds about 2,700 bytes, and may need four such. */
    public static String requireKey(String text) {
        Limit.KEY_BYTES.check(parse(text).text().getBytes(UTF_8).length);
        return text;
    }

    /** Refuses half a surrogate pair, which is no character: JSON can spell one, but UTF-8 cannot, and so nothing could store or print it. */
    public static String requireWhole(String text) {
        if (text.codePoints().anyMatch(Text::isHalf)) {
            throw ErrorCode.BAD_VALUE.because("it is not valid Unicode, since it has half a surrogate pair");
        }
        return text;
    }

    /** For text that cannot be refused: with the replacement character in place of each NUL and each half of a surrogate pair. */
    public static String repaired(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == 0 || Character.isSurrogate(text.charAt(i))) {
                int[] points = text.codePoints()
                        .map(point -> point == 0 || isHalf(point) ? REPLACEMENT : point)
                        .toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }

    private static boolean isHalf(int codePoint) {
        return Character.getType(codePoint) == Character.SURROGATE;
    }

    /** Makes any text fit for a comment or a line of a log. */
    public static String excerpt(String text, int most) {
        String start = text.length() > most ? text.substring(0, most - 3) + "..." : text;
        return start.replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }
}
