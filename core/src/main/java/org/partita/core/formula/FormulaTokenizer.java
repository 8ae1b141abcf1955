package org.partita.core.formula;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Splits a formula into tokens, one at a time. */
final class FormulaTokenizer {
    private static final Pattern TOKEN =
            Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d++)?|[a-z_][\\w.]*+|\\*\\*|//|[<>=!]=|\\S");

    private final Matcher matcher;
    private final int length;
    private String current = "";
    private int column;

    FormulaTokenizer(String text) {
        matcher = TOKEN.matcher(text.toLowerCase(Locale.ROOT));
        length = text.length();
        take();
    }

    /** Returns the next token without consuming it, or an empty string at the end. */
    String peek() {
        return current;
    }

    String take() {
        String taken = current;
        boolean found = matcher.find();
        current = found ? matcher.group() : "";
        column = (found ? matcher.start() : length) + 1;
        return taken;
    }

    boolean skipIfPresent(String token) {
        boolean present = current.equals(token);
        if (present) {
            take();
        }
        return present;
    }

    void expect(String token) {
        if (!skipIfPresent(token)) {
            throw unexpected("'" + token + "'");
        }
    }

    Refusal unexpected(String expected) {
        return syntaxError(
                column, "expected " + expected + ", not " + (current.isEmpty() ? "the end" : "'" + current + "'"));
    }

    int column() {
        return column;
    }

    static Refusal syntaxError(int column, String problem) {
        return ErrorCode.BAD_VALUE.because("column " + column + ": " + problem);
    }
}
