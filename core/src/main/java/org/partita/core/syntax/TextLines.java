package org.partita.core.syntax;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.partita.core.error.InputLimit;

/**
 * Reads the lines of files that people write. Some editors begin a file with a byte-order mark, and concatenated files
 * have one at the start of each part.
 */
public final class TextLines {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private TextLines() {}

    /** For text that consists of words, in which the mark means nothing wherever it stands. */
    public static String withoutByteOrderMarks(String text) {
        return text.replace(BYTE_ORDER_MARK, "");
    }

    /** For a line with a value that is taken as it is written. */
    public static String withoutLeadingByteOrderMark(String line) {
        return line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
    }

    /**
     * Passes on each line as it arrives, until the handler returns false. Unlike BufferedReader, it refuses a line
     * that is too long before it has read all of it into memory.
     */
    public static void read(Reader text, InputLimit maxLength, Predicate<String> handler) throws IOException {
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[8192];
        char previous = 0;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; previous = buffer[i++]) {
                if (buffer[i] != '\n' && buffer[i] != '\r') {
                    maxLength.check(line.append(buffer[i]).length());
                } else if (buffer[i] == '\r' || previous != '\r') {
                    if (!handler.test(line.toString())) {
                        return;
                    }
                    line.setLength(0);
                }
            }
        }
        var unused = handler.test(line.toString());
    }

    /**
     * In PBS's configuration files, a backslash at the end of a line joins the next one to it. Each line that is joined
     * to an earlier one becomes empty, so that line numbers do not change.
     */
    public static List<String> joinContinued(List<String> lines) {
        List<String> joined = new ArrayList<>();
        StringBuilder pending = new StringBuilder();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).stripTrailing();
            boolean isContinued = line.endsWith("\\");
            pending.append(line, 0, line.length() - (isContinued ? 1 : 0));
            if (!isContinued || number == lines.size()) {
                joined.add(pending.toString());
                joined.addAll(Collections.nCopies(number - joined.size(), ""));
                pending.setLength(0);
            }
        }
        return joined;
    }
}
