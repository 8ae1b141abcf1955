package org.partita.server.accounting.record;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.value.Resources;

/**
 * Builds the name=value pairs of an accounting log line. Values are escaped, so that none can end the line or be
 * mistaken for another pair.
 */
final class AccountingLineBuilder {
    private static final Pattern BLANK = Pattern.compile("[\\s\\p{Z}]");

    /**
     * A backslash is left alone if it begins a word that is not an escape sequence, as in the name of a Windows domain
     * user.
     */
    private static final Pattern ESCAPED = Pattern.compile(
            "[\\p{Cc}\\p{Zl}\\p{Zp}\"';]|\\\\(?![\\p{L}\\p{N}_])|\\\\(?=x\\p{XDigit}{2}|u\\p{XDigit}{4})");
    /** Inside quotes "=" is escaped too, because many parsers split a line at blanks and ignore the quotes. */
    private static final Pattern ESCAPED_IN_QUOTES = Pattern.compile(ESCAPED.pattern() + "|=");

    private final StringBuilder pairs = new StringBuilder(512);

    /** Adds a pair, unless the value is null. */
    AccountingLineBuilder add(String name, @Nullable Object value) {
        if (value != null) {
            String text = value.toString();
            pairs.append(pairs.isEmpty() ? "" : " ")
                    .append(name)
                    .append('=')
                    .append(isPlain(text) ? text : quoted(text));
        }
        return this;
    }

    AccountingLineBuilder add(String prefix, Resources resources) {
        resources.values().forEach((name, value) -> add(prefix + "." + name, value.text()));
        return this;
    }

    boolean isEmpty() {
        return pairs.length() == 0;
    }

    /** Returns a line such as E;12.head;user=alice ... */
    String toLine(char type, String id) {
        return type + ";" + id + ";" + pairs;
    }

    static String freeTextLine(char type, String id, String text) {
        return type + ";" + id + ";" + escaped(ESCAPED_IN_QUOTES, text);
    }

    /** A fast path: most values need no quoting or escaping, and so skip the regular expressions. */
    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c <= ' ' || c > '~' || c == '"' || c == '\'' || c == ';' || c == '\\') {
                return false;
            }
        }
        return true;
    }

    private static String quoted(String text) {
        return BLANK.matcher(text).find() ? '"' + escaped(ESCAPED_IN_QUOTES, text) + '"' : escaped(ESCAPED, text);
    }

    private static String escaped(Pattern special, String text) {
        return special.matcher(text).replaceAll(found -> {
            int code = found.group().charAt(0);
            return (code < 0x100 ? "\\\\x%02x" : "\\\\u%04x").formatted(code);
        });
    }
}
