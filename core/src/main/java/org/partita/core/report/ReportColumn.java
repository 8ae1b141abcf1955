package org.partita.core.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.partita.core.json.ApiSchema;

/**
 * A column of a report.
 *
 * @param name the column's name in CSV and JSON
 */
@ApiSchema(name = "Heading", description = "A column of a report.")
public record ReportColumn(String name, Unit unit) {
    /** What a column holds. */
    public enum Unit {
        /** A name. */
        TEXT(0),
        /** A period's first day, as 2026-03-01. */
        DATE(0),
        /** An instant, as 2026-03-01T09:30:00+01:00. */
        TIME(0),
        COUNT(0),
        SECONDS(0),
        BYTES(0),
        NUMBER(4),
        /** Hours, or a resource times hours. */
        HOURS(4),
        /** From 0 to 100. */
        PERCENT(4);

        private final int decimals;

        Unit(int decimals) {
            this.decimals = decimals;
        }

        @JsonValue
        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isNumber() {
            return this != TEXT && this != DATE && this != TIME;
        }

        public ReportCell numericCell(double number) {
            double scaled = number * Math.pow(10, decimals);
            // Rounding through a long is several times faster, which matters because a large report has a million
            // numbers.
            BigDecimal rounded = (Math.abs(scaled) < Long.MAX_VALUE
                            ? BigDecimal.valueOf(Math.round(scaled), decimals)
                            : new BigDecimal(number))
                    .stripTrailingZeros();
            return new ReportCell.Numeric(rounded.setScale(Math.max(0, rounded.scale()), RoundingMode.UNNECESSARY));
        }
    }
}
