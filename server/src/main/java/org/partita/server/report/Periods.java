package org.partita.server.report;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Limit;

/**
 * A report's time, in parts that are numbered from 0. The first and the last may be cut short.
 *
 * @param bounds where each begins, and then where the last ends
 * @param per absent if it is not divided
 */
public record Periods(List<Long> bounds, @Nullable Period per, ZoneId zone) {
    static Periods of(long from, long to, Optional<Period> per, ZoneId zone) {
        List<Long> bounds = new ArrayList<>(List.of(from));
        long next = from;
        do {
            Limit.REPORT_PERIODS.check(bounds.size());
            next = per.isEmpty() ? to : Math.min(to, per.get().endOf(next, zone));
            bounds.add(next);
        } while (next < to);
        return new Periods(List.copyOf(bounds), per.orElse(null), zone);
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

    /** The one that a time within them falls in. */
    int numberAt(long time) {
        int found = Collections.binarySearch(bounds, time);
        return found >= 0 ? found : -found - 2;
    }

    /** The day on which the whole of a period begins. */
    public LocalDate firstDay(int period) {
        return (per == null ? Period.DAY : per).firstDay(bounds.get(period), zone);
    }

    /** For a parameter of type int8[]. */
    public Long[] array() {
        return bounds.toArray(Long[]::new);
    }
}
