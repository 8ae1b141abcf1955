package org.partita.commands.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.partita.commands.command.Printer;

/**
 * Rows under a header, with one space between columns. PBS's headers do not follow from their columns, so each is given
 * as text, and is stretched where a column widens.
 */
public final class Table<T> {
    /** No cell holds a control character. */
    private static final char END_OF_CELL = '\t';

    private final String header;
    private final List<Column<T>> columns;
    private final int[] widths;

    /** A listing may have a million, so each is one text: its cells, and then its ending. */
    private final List<String> rows = new ArrayList<>();

    public Table(String header, List<Column<T>> columns) {
        this.header = header;
        this.columns = columns;
        this.widths = columns.stream().mapToInt(Column::width).toArray();
    }

    /** The same layout with no rows, in which every column widens. */
    public Table<T> uncut() {
        return new Table<>(header, columns.stream().map(Column::uncut).toList());
    }

    public void add(T row) {
        add(row, "");
    }

    /** Adds a row with text after its last cell. Only the text of the cells is kept. */
    public void add(T row, String ending) {
        StringBuilder cells = new StringBuilder(128);
        for (int i = 0; i < widths.length; i++) {
            String cell = columns.get(i).text(row);
            widths[i] = Math.max(widths[i], Lines.width(cell));
            cells.append(cell).append(END_OF_CELL);
        }
        rows.add(cells.append(ending).toString());
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    /** Where a column starts in each line. */
    public int offset(int column) {
        return Arrays.stream(widths, 0, column).sum() + column;
    }

    /** Prints nothing if there are no rows. */
    public void print(Printer out) {
        if (rows.isEmpty()) {
            return;
        }
        header.lines().forEach(line -> out.line(stretched(line)));
        StringBuilder line = new StringBuilder();

        for (String row : rows) {
            line.setLength(0);
            int from = 0;
            for (int i = 0; i < widths.length; i++) {
                String cell = row.substring(from, row.indexOf(END_OF_CELL, from));
                from += cell.length() + 1;
                String padding = " ".repeat(widths[i] - Lines.width(cell));
                boolean right = columns.get(i).alignsRight();
                line.append(i == 0 ? "" : " ").append(right ? padding : cell).append(right ? cell : padding);
            }
            out.print(line.append(row, from, row.length()).append('\n'));
        }
    }

    private String stretched(String heading) {
        boolean isRule = heading.startsWith("-");
        StringBuilder line = new StringBuilder(heading);
        for (int i = 0; i < widths.length; i++) {
            Column<T> column = columns.get(i);
            int at = offset(i) + (isRule || column.alignsRight() ? 0 : column.width());
            if (at < line.length()) {
                line.insert(at, (isRule ? "-" : " ").repeat(widths[i] - column.width()));
            }
        }
        return line.toString();
    }
}
