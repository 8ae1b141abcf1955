package org.partita.server.accounting.report;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.AbstractList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.InputLimit;
import org.partita.core.report.ReportCell;
import org.partita.core.report.ReportColumn;
import org.partita.core.report.ReportColumn.Unit;
import org.partita.core.report.ReportTable;

/**
 * Builds a report's table from columns, each with a function that gets its value from a row. Null, NaN and infinity
 * leave a cell empty.
 */
public final class ReportTableBuilder<T> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssxxx", Locale.ROOT);

    private final String kind;
    private final ReportPeriods periods;
    private final Map<ReportColumn, Function<T, Optional<ReportCell>>> columns = new LinkedHashMap<>();

    public ReportTableBuilder(String kind, ReportPeriods periods) {
        this.kind = kind;
        this.periods = periods;
    }

    /** Adds the column "period" if the report is divided into periods. */
    public ReportTableBuilder<T> period(ToIntFunction<T> number) {
        return periods.per() == null
                ? this
                : label(
                        "period",
                        Unit.DATE,
                        row -> periods.firstDay(number.applyAsInt(row)).toString());
    }

    /**
     * Adds the column "user" to totals that count only one user's jobs, so that they are not mistaken for a whole
     * group's or queue's.
     */
    ReportTableBuilder<T> userColumn(Optional<String> user) {
        return user.map(name -> text(ReportGroupKey.USER.text(), row -> name)).orElse(this);
    }

    public ReportTableBuilder<T> text(String name, Function<T, @Nullable String> value) {
        return label(name, Unit.TEXT, value);
    }

    /** Adds a time column, whose values are seconds since 1970. */
    public ReportTableBuilder<T> time(String name, ToLongFunction<T> value) {
        return label(
                name,
                Unit.TIME,
                row -> TIME.format(Instant.ofEpochSecond(value.applyAsLong(row)).atZone(periods.zone())));
    }

    public ReportTableBuilder<T> number(String name, Unit unit, Function<T, @Nullable Number> value) {
        columns.put(
                new ReportColumn(name, unit),
                row -> Optional.ofNullable(value.apply(row))
                        .map(Number::doubleValue)
                        .filter(Double::isFinite)
                        .map(unit::numericCell));
        return this;
    }

    /** Cells are computed lazily and off the writer's thread, so no column may read live state. */
    public ReportTable build(Collection<T> given) {
        List<T> rows = List.copyOf(requireWithinRowLimit(given));
        List<Map<String, ReportCell>> cells = new AbstractList<>() {
            @Override
            public Map<String, ReportCell> get(int index) {
                return cells(rows.get(index));
            }

            @Override
            public int size() {
                return rows.size();
            }
        };
        return new ReportTable(
                kind, periods.from(), periods.to(), periods.zone().getId(), List.copyOf(columns.keySet()), cells);
    }

    static <R extends Collection<?>> R requireWithinRowLimit(R rows) {
        if (rows.size() > InputLimit.REPORT_ROWS.max()) {
            throw InputLimit.REPORT_ROWS
                    .refusal()
                    .because("ask for less time, for longer periods, or for totals by a key");
        }
        return rows;
    }

    private ReportTableBuilder<T> label(String name, Unit unit, Function<T, @Nullable String> value) {
        columns.put(
                new ReportColumn(name, unit),
                row -> Optional.ofNullable(value.apply(row)).map(ReportCell.Label::new));
        return this;
    }

    private Map<String, ReportCell> cells(T row) {
        Map<String, ReportCell> cells = new LinkedHashMap<>();
        columns.forEach((column, cell) -> cell.apply(row).ifPresent(value -> cells.put(column.name(), value)));
        return cells;
    }
}
