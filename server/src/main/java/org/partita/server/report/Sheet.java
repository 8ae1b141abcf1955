package org.partita.server.report;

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
import org.partita.core.error.Limit;
import org.partita.core.report.Cell;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;

/** The columns of a report, each with the way to fill it from a row. Null, NaN and infinity leave a cell empty. */
public final class Sheet<T> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssxxx", Locale.ROOT);

    private final String kind;
    private final Periods periods;
    private final Map<Heading, Function<T, Optional<Cell>>> columns = new LinkedHashMap<>();

    public Sheet(String kind, Periods periods) {
        this.kind = kind;
        this.periods = periods;
    }

    /** Adds the column "period", if the report's time is divided. */
    public Sheet<T> period(ToIntFunction<T> number) {
        return periods.per() == null
                ? this
                : words(
                        "period",
                        Heading.Unit.DATE,
                        row -> periods.firstDay(number.applyAsInt(row)).toString());
    }

    /** Adds the column "user" to totals that count one user's jobs only, so that none passes for a group's or a queue's. */
    Sheet<T> onlyOf(Optional<String> user) {
        return user.map(name -> text(Key.USER.text(), row -> name)).orElse(this);
    }

    public Sheet<T> text(String name, Function<T, @Nullable String> value) {
        return words(name, Heading.Unit.TEXT, value);
    }

    /** Takes seconds since 1970. */
    public Sheet<T> time(String name, ToLongFunction<T> value) {
        return words(
                name,
                Heading.Unit.TIME,
                row -> TIME.format(Instant.ofEpochSecond(value.applyAsLong(row)).atZone(periods.zone())));
    }

    public Sheet<T> number(String name, Heading.Unit unit, Function<T, @Nullable Number> value) {
        columns.put(
                new Heading(name, unit),
                row -> Optional.ofNullable(value.apply(row))
                        .map(Number::doubleValue)
                        .filter(Double::isFinite)
                        .map(unit::figure));
        return this;
    }

    /** Cells are filled when they are read, which is off the writer's thread, so no column may look at live state. */
    public Report of(Collection<T> given) {
        List<T> rows = List.copyOf(withinLimit(given));
        return new Report(
                kind,
                periods.from(),
                periods.to(),
                periods.zone().getId(),
                List.copyOf(columns.keySet()),
                new AbstractList<>() {
                    @Override
                    public Map<String, Cell> get(int index) {
                        return cells(rows.get(index));
                    }

                    @Override
                    public int size() {
                        return rows.size();
                    }
                });
    }

    static <R extends Collection<?>> R withinLimit(R rows) {
        if (rows.size() > Limit.REPORT_ROWS.most()) {
            throw Limit.REPORT_ROWS.refusal().because("ask for less time, for longer periods, or for totals by a key");
        }
        return rows;
    }

    private Sheet<T> words(String name, Heading.Unit unit, Function<T, @Nullable String> value) {
        columns.put(
                new Heading(name, unit),
                row -> Optional.ofNullable(value.apply(row)).map(Cell.Words::new));
        return this;
    }

    private Map<String, Cell> cells(T row) {
        Map<String, Cell> cells = new LinkedHashMap<>();
        columns.forEach((heading, cell) -> cell.apply(row).ifPresent(value -> cells.put(heading.name(), value)));
        return cells;
    }
}
