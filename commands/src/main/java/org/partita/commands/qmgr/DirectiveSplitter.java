package org.partita.commands.qmgr;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.partita.core.error.InputLimit;
import org.partita.core.syntax.TextLines;

/** Splits lines into the text of single directives, dropping comments and joining continued lines. */
final class DirectiveSplitter {
    /** OpenPBS's qmgr prints this banner first, so a saved configuration may start with it. */
    private static final Pattern BANNER = Pattern.compile("Max open servers: \\d+");

    private static final char NO_QUOTE = 0;

    private final StringBuilder current = new StringBuilder();
    private char quote = NO_QUOTE;
    private boolean continued;

    /** Takes a line without its ending, and returns the directives that it completes. */
    List<String> accept(String typed) {
        String line = TextLines.withoutLeadingByteOrderMark(typed).stripTrailing();
        List<String> complete = new ArrayList<>();
        continued = false;
        for (int i = 0; i < line.length() && !continued; i++) {
            char c = line.charAt(i);
            if (c == '\\' && i == line.length() - 1) {
                continued = true;
            } else if (quote != NO_QUOTE) {
                quote = c == quote ? NO_QUOTE : quote;
                current.append(c);
            } else if (c == '#') {
                break;
            } else if (c == ';') {
                complete.addAll(finish());
            } else {
                quote = c == '"' || c == '\'' ? c : NO_QUOTE;
                current.append(Character.isSpaceChar(c) ? ' ' : c);
            }
        }
        InputLimit.QMGR_LINE_LENGTH.check(current.length());
        if (!continued) {
            complete.addAll(finish());
        }
        return complete;
    }

    boolean isContinued() {
        return continued;
    }

    /** Ends the current directive and returns it, if there is one. */
    List<String> finish() {
        String text = current.toString().strip();
        current.setLength(0);
        quote = NO_QUOTE;
        continued = false;
        return text.isEmpty() || BANNER.matcher(text).matches() ? List.of() : List.of(text);
    }
}
