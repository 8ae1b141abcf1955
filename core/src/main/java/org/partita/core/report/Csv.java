package org.partita.core.report;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report as RFC 4180 has it. */
public final class Csv {
    /** What makes a spreadsheet take a cell for a formula. */
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@\\uFF0B\\uFF0D\\uFF1D\\uFF20]");

    private Csv() {}

    public static String of(Report report) {
        StringBuilder csv = new StringBuilder();
        line(csv, report.columns().stream().map(Heading::name));
        for (Map<String, Cell> row : report.rows()) {
            line(csv, report.columns().stream().map(column -> field(row.get(column.name()))));
        }
        return csv.toString();
    }

    private static void line(StringBuilder csv, Stream<String> fields) {
        csv.append(fields.collect(Collectors.joining(",", "", "\r\n")));
    }

    private static String field(@Nullable Cell cell) {
        if (!(cell instanceof Cell.Words words)) {
            return cell == null ? "" : cell.text();
        }
        String text = FORMULA.matcher(words.text()).lookingAt() ? "'" + words.text() : words.text();
        // Where the comma is the decimal mark, spreadsheets divide cells at semicolons.
        return text.chars().anyMatch(c -> c == '"' || c == ',' || c == ';' || Character.isISOControl(c))
                ? '"' + text.replace("\"", "\"\"") + '"'
                : text;
    }
}
