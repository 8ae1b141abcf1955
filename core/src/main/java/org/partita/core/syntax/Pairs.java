package org.partita.core.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.partita.core.error.ErrorCode;

/**
 * The lists of -l, -v and -W: name[=value], separated by commas. A value holds a comma if the comma has a backslash
 * before it, or is between quotes that open right after an '='. Quotes that open the value are dropped.
 */
public final class Pairs {
    public record Pair(String name, Optional<String> value) {}

    private static final String QUOTES = "'\"";
    private static final String ESCAPED = QUOTES + ",\\";

    private final String text;
    private int position;

    private Pairs(String text) {
        this.text = text;
    }

    public static List<Pair> parse(String text) {
        Pairs parser = new Pairs(text);
        List<Pair> pairs = new ArrayList<>();
        for (; parser.position < text.length(); parser.position++) {
            Pair pair = parser.pair();
            if (!pair.name().isEmpty()) {
                pairs.add(pair);
            } else if (pair.value().isPresent()) {
                throw ErrorCode.BAD_VALUE.because("a name is missing before '='");
            }
        }
        return pairs;
    }

    /**
     * For lists whose values may hold commas of their own, since the shell has removed their quotes.
     *
     * @param continues takes the name of a pair and that of a later item, and says whether the item is part of the pair's value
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

    private Pair pair() {
        int start = position;
        while (position < text.length() && !at("=,")) {
            position++;
        }
        String name = text.substring(start, position).strip();
        if (!at("=")) {
            return new Pair(name, Optional.empty());
        }
        position++;
        return new Pair(name, Optional.of(value(name)));
    }

    private String value(String name) {
        StringBuilder value = new StringBuilder();
        int start = position;
        while (position < text.length() && !at(",")) {
            if (at(QUOTES) && text.charAt(position - 1) == '=') {
                String kept = position == start ? "" : text.substring(position, position + 1);
                value.append(kept).append(quoted(name)).append(kept);
            } else {
                value.append(character());
            }
        }
        return value.toString();
    }

    private String quoted(String name) {
        StringBuilder inside = new StringBuilder();
        String quote = text.substring(position, ++position);
        while (!at(quote)) {
            if (position == text.length()) {
                throw ErrorCode.BAD_VALUE.because("the " + quote + " in the value of " + name + " is not closed");
            }
            inside.append(character());
        }
        position++;
        return inside.toString();
    }

    private char character() {
        char next = text.charAt(position++);
        return next == '\\' && at(ESCAPED) ? text.charAt(position++) : next;
    }

    private boolean at(String characters) {
        return position < text.length() && characters.indexOf(text.charAt(position)) >= 0;
    }
}
