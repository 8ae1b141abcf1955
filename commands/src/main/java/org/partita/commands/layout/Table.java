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
    private record Row(List<String> cells, String ending) {}

    private final String header;
    private final List<Column<T>> columns;
    private final int[] widths;
    private final List<Row> rows = new ArrayList<>();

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
        String[] cells = new String[widths.length];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = columns.get(i).text(row);
            widths[i] = Math.max(widths[i], Lines.width(cells[i]));
        }
        rows.add(new Row(List.of(cells), ending));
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
        for (Row row : rows) {
            line.setLength(0);
            for (int i = 0; i < widths.length; i++) {
                String cell = row.cells().get(i);
                String padding = " ".repeat(widths[i] - Lines.width(cell));
                boolean right = columns.get(i).alignsRight();
                line.append(i == 0 ? "" : " ").append(right ? padding : cell).append(right ? cell : padding);
            }
            out.print(line.append(row.ending()).append('\n'));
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
