package org.partita.core.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.TextLines;

/** Parses the policy files that have one record of words on each line. */
final class PolicyLineParser {
    private PolicyLineParser() {}

    /**
     * Passes the words of each line to a reader, skipping comments and blank lines.
     *
     * @param reader throws IllegalArgumentException to say what is wrong with a line
     * @return the lines in the normal form that the reader returned
     */
    static List<String> read(List<String> lines, String commentMarks, Function<List<String>, String> reader) {
        Pattern comment = Pattern.compile("[" + commentMarks + "].*");
        List<String> kept = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = comment.matcher(TextLines.withoutByteOrderMarks(lines.get(i)))
                    .replaceFirst("")
                    .replaceAll("\\h+", " ")
                    .strip();
            try {
                kept.add(line.isEmpty() ? "" : reader.apply(List.of(line.split(" ", -1))));
            } catch (IllegalArgumentException e) {
                throw new BadLineException(i + 1, String.valueOf(e.getMessage()));
            }
        }
        return kept.stream().filter(line -> !line.isEmpty()).toList();
    }

    static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }

    static int parseNumber(String word, String what) {
        require(word.matches("\\d{1,9}"), "expected a whole number for " + what + ", not '" + word + "'");
        return Integer.parseInt(word);
    }

    /** The type of an attribute that stores a file's lines as its items. */
    static <T> AttributeType<T> attributeType(
            String expects, Function<List<String>, T> parser, Function<T, List<String>> lines) {
        return AttributeType.parsedList(
                expects,
                items -> {
                    try {
                        return parser.apply(items);
                    } catch (BadLineException bad) {
                        throw ErrorCode.BAD_VALUE.because("item " + bad.lineNumber() + ": " + bad.problem());
                    }
                },
                lines);
    }
}
