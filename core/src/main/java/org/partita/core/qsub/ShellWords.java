package org.partita.core.qsub;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.syntax.UsageError;

/** Splits text into words as a shell would, but expands nothing, and quotes words for a shell. */
public final class ShellWords {
    /**
     * The characters that a backslash escapes outside quotes. Any other backslash is kept, for the option to interpret.
     */
    private static final String ESCAPABLE = " \t'\"#\\";

    private static final char UNQUOTED = 0;

    private ShellWords() {}

    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    public static List<String> split(String text) {
        return split(text, true);
    }

    /** Splits a program's arguments. A word that starts with # does not begin a comment here. */
    public static List<String> splitArguments(String text) {
        return split(text, false);
    }

    private static List<String> split(String text, boolean hasComments) {
        List<String> words = new ArrayList<>();
        int position = skipSpace(text, 0);
        while (position < text.length() && !(hasComments && text.charAt(position) == '#')) {
            StringBuilder word = new StringBuilder();
            position = skipSpace(text, readWord(text, position, word));
            words.add(word.toString());
        }
        return words;
    }

    /** Whether the line ends in a backslash that is neither escaped nor part of a comment. */
    static boolean isContinued(String line) {
        int end = line.length();
        while (end > 0 && line.charAt(end - 1) == '\\') {
            end--;
        }
        return (line.length() - end) % 2 == 1 && !line.contains(" #") && !line.contains("\t#");
    }

    /** Also accepts no-break spaces, which text pasted from a web page contains. */
    static boolean isSpace(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character);
    }

    static String strip(String text) {
        int start = skipSpace(text, 0);
        int end = text.length();
        while (end > start && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static int readWord(String text, int start, StringBuilder word) {
        char quote = UNQUOTED;
        int position = start;
        while (position < text.length() && (quote != UNQUOTED || !isSpace(text.charAt(position)))) {
            char next = text.charAt(position++);
            if (next == '\\' && position < text.length() && isEscapable(text.charAt(position), quote)) {
                word.append(text.charAt(position++));
            } else if (quote == UNQUOTED ? next == '\'' || next == '"' : next == quote) {
                quote = quote == UNQUOTED ? next : UNQUOTED;
            } else {
                word.append(next);
            }
        }
        if (quote != UNQUOTED) {
            throw new UsageError("a " + quote + " is not closed");
        }
        return position;
    }

    private static boolean isEscapable(char character, char quote) {
        return quote == UNQUOTED
                ? ESCAPABLE.indexOf(character) >= 0
                : quote == '"' && (character == '"' || character == '\\');
    }

    private static int skipSpace(String text, int start) {
        int position = start;
        while (position < text.length() && isSpace(text.charAt(position))) {
            position++;
        }
        return position;
    }
}
