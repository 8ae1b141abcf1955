package org.partita.core.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.partita.core.error.ErrorCode;

/**
 * Parses the lists of -l, -v and -W, which are name[=value] items separated by commas. A value may contain a comma that
 * is escaped with a backslash, or that is between quotes that open right after an '='. Quotes at the very start of a
 * value are dropped.
 */
public final class NameValueListParser {
    public record Pair(String name, Optional<String> value) {}

    private static final String QUOTES = "'\"";
    private static final String ESCAPABLE = QUOTES + ",\\";

    private final String text;
    private int position;

    private NameValueListParser(String text) {
        this.text = text;
    }

    public static List<Pair> parse(String text) {
        NameValueListParser parser = new NameValueListParser(text);
        List<Pair> pairs = new ArrayList<>();
        for (; parser.position < text.length(); parser.position++) {
            Pair pair = parser.readPair();
            if (!pair.name().isEmpty()) {
                pairs.add(pair);
            } else if (pair.value().isPresent()) {
                throw ErrorCode.BAD_VALUE.because("a name is missing before '='");
            }
        }
        return pairs;
    }

    /**
     * Parses a list whose values may contain unquoted commas, because the shell has removed their quotes.
     *
     * @param continues takes the name of a pair and that of a later item, and returns whether the item is part of the
     *     pair's value
     */
    public static List<Pair> parse(String text, BiPredicate<String, String> continues) {
        List<Pair> items = parse(text);
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < items.size(); ) {
            Pair first = items.get(i++);
            StringBuilder value = new StringBuilder(first.value().orElse(""));
            for (; i < items.size() && continues.test(first.name(), items.get(i).name()); i++) {
                value.append(',')
                        .append(items.get(i).name())
                        .append(items.get(i).value().map(rest -> "=" + rest).orElse(""));
            }
            pairs.add(new Pair(first.name(), Optional.of(value.toString())));
        }
        return pairs;
    }

    private Pair readPair() {
        int start = position;
        while (position < text.length() && !isAtAnyOf("=,")) {
            position++;
        }
        String name = text.substring(start, position).strip();
        if (!isAtAnyOf("=")) {
            return new Pair(name, Optional.empty());
        }
        position++;
        return new Pair(name, Optional.of(readValue(name)));
    }

    private String readValue(String name) {
        StringBuilder value = new StringBuilder();
        int start = position;
        while (position < text.length() && !isAtAnyOf(",")) {
            if (isAtAnyOf(QUOTES) && text.charAt(position - 1) == '=') {
                String kept = position == start ? "" : text.substring(position, position + 1);
                value.append(kept).append(readQuoted(name)).append(kept);
            } else {
                value.append(readCharacter());
            }
        }
        return value.toString();
    }

    private String readQuoted(String name) {
        StringBuilder inside = new StringBuilder();
        String quote = text.substring(position, ++position);
        while (!isAtAnyOf(quote)) {
            if (position == text.length()) {
                throw ErrorCode.BAD_VALUE.because("the " + quote + " in the value of " + name + " is not closed");
            }
            inside.append(readCharacter());
        }
        position++;
        return inside.toString();
    }

    private char readCharacter() {
        char next = text.charAt(position++);
        return next == '\\' && isAtAnyOf(ESCAPABLE) ? text.charAt(position++) : next;
    }

    private boolean isAtAnyOf(String characters) {
        return position < text.length() && characters.indexOf(text.charAt(position)) >= 0;
    }
}
