package org.partita.core.report;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a report as CSV, following RFC 4180. */
public final class CsvFormatter {
    /**
     * Matches the start of a cell that a spreadsheet would evaluate as a formula. Such text is escaped to prevent CSV
     * injection.
     */
    private static final Pattern FORMULA_START =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@\\uFF0B\\uFF0D\\uFF1D\\uFF20]");

    private CsvFormatter() {}

    public static String format(ReportTable report) {
        StringBuilder csv = new StringBuilder();
        appendLine(csv, report.columns().stream().map(ReportColumn::name));
        for (Map<String, ReportCell> row : report.rows()) {
            appendLine(csv, report.columns().stream().map(column -> field(row.get(column.name()))));
        }
        return csv.toString();
    }

    private static void appendLine(StringBuilder csv, Stream<String> fields) {
        csv.append(fields.collect(Collectors.joining(",", "", "\r\n")));
    }

    private static String field(@Nullable ReportCell cell) {
        if (!(cell instanceof ReportCell.Label label)) {
            return cell == null ? "" : cell.text();
        }
        String text = FORMULA_START.matcher(label.text()).lookingAt() ? "'" + label.text() : label.text();
        // Semicolons are quoted too, because spreadsheets split cells at them in locales whose decimal mark is the
        // comma.
        return text.chars().anyMatch(c -> c == '"' || c == ',' || c == ';' || Character.isISOControl(c))
                ? '"' + text.replace("\"", "\"\"") + '"'
                : text;
    }
}
