package org.partita.commands.layout;

import java.util.function.Function;

/**
 * A column of a table.
 *
 * @param width how wide it is unless a cell needs more
 * @param cuts whether a long cell is cut, with a * at its end, instead of widening the column
 */
public record Column<T>(int width, boolean alignsRight, boolean cuts, Function<T, String> cell) {
    public static <T> Column<T> left(int width, Function<T, String> cell) {
        return new Column<>(width, false, false, cell);
    }

    public static <T> Column<T> right(int width, Function<T, String> cell) {
        return new Column<>(width, true, false, cell);
    }

    public static <T> Column<T> cut(int width, Function<T, String> cell) {
        return new Column<>(width, false, true, cell);
    }

    public Column<T> uncut() {
        return new Column<>(width, alignsRight, false, cell);
    }

    String text(T row) {
        String text = Lines.visible(cell.apply(row));
        return cuts ? Lines.cut(text, width, "*") : text;
    }
}
