package org.partita.commands.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.partita.commands.command.OutputPrinter;

/**
 * Rows under a header, with one space between columns. PBS's headers do not follow from their columns, so each is given
 * as text, and is stretched where a column widens.
 */
public final class TextTable<T> {
    /** A tab is a safe separator, since no cell contains a control character. */
    private static final char END_OF_CELL = '\t';

    private final String header;
    private final List<TableColumn<T>> columns;
    private final int[] widths;

    /** A listing may have a million rows, so each is stored as one string: its cells, and then its suffix. */
    private final List<String> rows = new ArrayList<>();

    public TextTable(String header, List<TableColumn<T>> columns) {
        this.header = header;
        this.columns = columns;
        this.widths = columns.stream().mapToInt(TableColumn::width).toArray();
    }

    /** Returns an empty table with the same layout, in which every column widens instead of truncating. */
    public TextTable<T> withoutTruncation() {
        return new TextTable<>(
                header, columns.stream().map(TableColumn::withoutTruncation).toList());
    }

    public void add(T row) {
        add(row, "");
    }

    /** Adds a row with text after its last cell. Only the text of the cells is kept. */
    public void add(T row, String suffix) {
        StringBuilder cells = new StringBuilder(128);
        for (int i = 0; i < widths.length; i++) {
            String cell = columns.get(i).text(row);
            widths[i] = Math.max(widths[i], TerminalText.width(cell));
            cells.append(cell).append(END_OF_CELL);
        }
        rows.add(cells.append(suffix).toString());
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    /** Where a column starts in each line. */
    public int offset(int column) {
        return Arrays.stream(widths, 0, column).sum() + column;
    }

    /** Adds these rows, and prints the table. */
    public void print(OutputPrinter out, List<T> moreRows) {
        moreRows.forEach(this::add);
        print(out);
    }

    /** Prints nothing if there are no rows. */
    public void print(OutputPrinter out) {
        if (rows.isEmpty()) {
            return;
        }
        header.lines().forEach(line -> out.line(stretchHeading(line)));
        StringBuilder line = new StringBuilder();

        for (String row : rows) {
            line.setLength(0);
            int from = 0;
            for (int i = 0; i < widths.length; i++) {
                String cell = row.substring(from, row.indexOf(END_OF_CELL, from));
                from += cell.length() + 1;
                String padding = " ".repeat(widths[i] - TerminalText.width(cell));
                boolean right = columns.get(i).alignsRight();
                line.append(i == 0 ? "" : " ").append(right ? padding : cell).append(right ? cell : padding);
            }
            out.print(line.append(row, from, row.length()).append('\n'));
        }
    }

    private String stretchHeading(String heading) {
        boolean isRule = heading.startsWith("-");
        StringBuilder line = new StringBuilder(heading);
        for (int i = 0; i < widths.length; i++) {
            TableColumn<T> column = columns.get(i);
            int at = offset(i) + (isRule || column.alignsRight() ? 0 : column.width());
            if (at < line.length()) {
                line.insert(at, (isRule ? "-" : " ").repeat(widths[i] - column.width()));
            }
        }
        return line.toString();
    }
}
