package org.partita.sched.simulate;

import java.util.Arrays;
import java.util.List;

/** Formats rows of text as a table, with the first column aligned left and the others aligned right. */
final class ReportTableFormatter {
    private ReportTableFormatter() {}

    static String format(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        Arrays.setAll(
                widths,
                i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow());
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                text.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
            }
            text.append('\n');
        }
        return text.toString();
    }
}
