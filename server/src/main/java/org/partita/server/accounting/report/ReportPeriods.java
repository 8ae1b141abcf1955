package org.partita.server.accounting.report;

import io.vertx.sqlclient.Tuple;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.InputLimit;

/**
 * A report's time range, divided into periods that are numbered from 0. The first and the last may be partial.
 *
 * @param bounds the start of each period, followed by the end of the last
 * @param per absent if the range is not divided
 */
public record ReportPeriods(List<Long> bounds, @Nullable CalendarPeriod per, ZoneId zone) {
    static ReportPeriods of(long from, long to, Optional<CalendarPeriod> per, ZoneId zone) {
        List<Long> bounds = new ArrayList<>(List.of(from));
        long next = from;
        do {
            InputLimit.REPORT_PERIODS.check(bounds.size());
            next = per.isEmpty() ? to : Math.min(to, per.get().endOf(next, zone));
            bounds.add(next);
        } while (next < to);
        return new ReportPeriods(List.copyOf(bounds), per.orElse(null), zone);
    }

    public int count() {
        return bounds.size() - 1;
    }

    public long from() {
        return bounds.get(0);
    }

    public long to() {
        return bounds.get(count());
    }

    /** Returns the index of the period that contains a time, which must be within the range. */
    int indexAt(long time) {
        int found = Collections.binarySearch(bounds, time);
        return found >= 0 ? found : -found - 2;
    }

    /** Returns the first day of the full calendar period, even if the report covers only part of it. */
    public LocalDate firstDay(int period) {
        return (per == null ? CalendarPeriod.DAY : per).firstDay(bounds.get(period), zone);
    }

    /** Returns the parameters $1 to $4 of a query by period: the bounds, from, to, and a limit that reveals too many rows. */
    Tuple sqlParameters() {
        return Tuple.of(boundsArray(), from(), to(), InputLimit.REPORT_ROWS.max() + 1);
    }

    /** Returns the bounds for an SQL parameter of type int8[]. */
    public Long[] boundsArray() {
        return bounds.toArray(Long[]::new);
    }
}
