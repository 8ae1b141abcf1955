package org.partita.commands.layout;

import java.util.function.Function;

/**
 * A column of a table.
 *
 * @param width its minimum width
 * @param truncates whether a long cell is truncated, with a * at its end, instead of widening the column
 */
public record TableColumn<T>(int width, boolean alignsRight, boolean truncates, Function<T, String> cell) {
    public static <T> TableColumn<T> left(int width, Function<T, String> cell) {
        return new TableColumn<>(width, false, false, cell);
    }

    public static <T> TableColumn<T> right(int width, Function<T, String> cell) {
        return new TableColumn<>(width, true, false, cell);
    }

    public static <T> TableColumn<T> truncating(int width, Function<T, String> cell) {
        return new TableColumn<>(width, false, true, cell);
    }

    public TableColumn<T> withoutTruncation() {
        return new TableColumn<>(width, alignsRight, false, cell);
    }

    String text(T row) {
        String text = TerminalText.escapeControls(cell.apply(row));
        return truncates ? TerminalText.truncate(text, width, "*") : text;
    }
}
