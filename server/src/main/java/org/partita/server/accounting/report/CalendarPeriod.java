package org.partita.server.accounting.report;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** A unit of the calendar by which a report can be divided. Weeks begin on Monday. */
public enum CalendarPeriod {
    DAY(ChronoUnit.DAYS, day -> day),
    WEEK(ChronoUnit.WEEKS, day -> day.with(DayOfWeek.MONDAY)),
    MONTH(ChronoUnit.MONTHS, day -> day.withDayOfMonth(1));

    private final ChronoUnit length;

    @SuppressWarnings("ImmutableEnumChecker") // The functions are stateless.
    private final UnaryOperator<LocalDate> firstDay;

    CalendarPeriod(ChronoUnit length, UnaryOperator<LocalDate> firstDay) {
        this.length = length;
        this.firstDay = firstDay;
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    LocalDate firstDay(long time, ZoneId zone) {
        return firstDay.apply(LocalDate.ofInstant(Instant.ofEpochSecond(time), zone));
    }

    long startOf(long time, ZoneId zone) {
        return firstDay(time, zone).atStartOfDay(zone).toEpochSecond();
    }

    long endOf(long time, ZoneId zone) {
        return firstDay(time, zone).plus(1, length).atStartOfDay(zone).toEpochSecond();
    }
}
