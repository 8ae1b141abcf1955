package org.partita.commands.layout;

import java.util.ArrayList;
import java.util.List;

/** Escapes, truncates and wraps text for display. Widths count code points, so that no character is split. */
public final class TerminalText {
    private TerminalText() {}

    /** Escapes control characters, with which a value could forge lines or control the terminal. */
    public static String escapeControls(String text) {
        int first = 0;
        while (first < text.length() && !Character.isISOControl(text.charAt(first))) {
            first++;
        }
        if (first == text.length()) {
            return text;
        }
        StringBuilder shown = new StringBuilder();
        text.chars()
                .forEach(c -> shown.append(
                        switch (c) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            case '\f' -> "\\f";
                            default -> Character.isISOControl(c) ? "\\x%02x".formatted(c) : Character.toString(c);
                        }));
        return shown.toString();
    }

    public static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Returns the text if it fits the width, and otherwise as much of it as fits, followed by the mark. */
    public static String truncate(String text, int width, String mark) {
        return width(text) <= width
                ? text
                : text.substring(0, text.offsetByCodePoints(0, width - mark.length())) + mark;
    }

    /** Breaks text after a separator where a line has one, else where the line is full. Joining the lines gives the text. */
    public static List<String> wrap(String text, char separator, int firstWidth, int width) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        int left = width(text);
        for (int room = Math.max(1, firstWidth); left > room; room = width) {
            String full = text.substring(start, text.offsetByCodePoints(start, room));
            int afterSeparator = full.lastIndexOf(separator) + 1;
            String line = afterSeparator == 0 ? full : full.substring(0, afterSeparator);
            lines.add(line);
            start += line.length();
            left -= width(line);
        }
        lines.add(text.substring(start));
        return lines;
    }
}
