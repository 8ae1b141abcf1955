package org.partita.server.accounting;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.value.Resources;

/** The name=value pairs of a line of the accounting log. No value can end the line or pass for another pair. */
final class LogText {
    private static final Pattern BLANK = Pattern.compile("[\\s\\p{Z}]");

    /** A backslash stays where it begins a word that is no escape, as in the name of a Windows domain's user. */
    private static final Pattern ESCAPED = Pattern.compile(
            "[\\p{Cc}\\p{Zl}\\p{Zp}\"';]|\\\\(?![\\p{L}\\p{N}_])|\\\\(?=x\\p{XDigit}{2}|u\\p{XDigit}{4})");
    /** Many readers divide a line at its blanks, whatever the quotes. */
    private static final Pattern ESCAPED_IN_QUOTES = Pattern.compile(ESCAPED.pattern() + "|=");

    private final StringBuilder pairs = new StringBuilder(512);

    /** Leaves out what has no value. */
    LogText add(String name, @Nullable Object value) {
        if (value != null) {
            String text = value.toString();
            pairs.append(pairs.isEmpty() ? "" : " ")
                    .append(name)
                    .append('=')
                    .append(isPlain(text) ? text : quoted(text));
        }
        return this;
    }

    LogText add(String prefix, Resources resources) {
        resources.values().forEach((name, value) -> add(prefix + "." + name, value.text()));
        return this;
    }

    boolean isEmpty() {
        return pairs.length() == 0;
    }

    /** As in E;12.head;user=alice ... */
    String line(char type, String id) {
        return type + ";" + id + ";" + pairs;
    }

    static String prose(char type, String id, String text) {
        return type + ";" + id + ";" + escaped(ESCAPED_IN_QUOTES, text);
    }

    /** Most values are, and this spares them the patterns. */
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
