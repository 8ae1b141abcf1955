package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.partita.commands.layout.ApiObject;

/** The last column of qstat -T, and the order of its rows. */
record EstimatedStartColumn(ZonedDateTime now, boolean wide) {
    private static final int DAYS_IN_WEEK = 7;
    private static final int YEARS_SHOWN = 5;

    /**
     * Jobs that have started come first, by start time. Jobs with an estimate follow, by that estimate, and then the
     * rest.
     */
    Comparator<ApiObject> order() {
        return Comparator.<ApiObject>comparingLong(job -> job.number(STARTED).orElse(Long.MAX_VALUE))
                .thenComparingLong(job -> estimate(job).orElse(Long.MAX_VALUE));
    }

    String cell(ApiObject job) {
        return estimate(job)
                .map(time -> text(Instant.ofEpochSecond(time).atZone(now.getZone())))
                .orElse("--");
    }

    private Optional<Long> estimate(ApiObject job) {
        return job.number(ESTIMATED_START).filter(time -> time >= now.toEpochSecond());
    }

    private String text(ZonedDateTime start) {
        return DateTimeFormatter.ofPattern(pattern(start), Locale.ROOT).format(start);
    }

    private String pattern(ZonedDateTime start) {
        long days = ChronoUnit.DAYS.between(now.toLocalDate(), start.toLocalDate());
        if (days == 0) {
            return wide ? "'Today' HH:mm" : "HH:mm";
        }
        if (days < DAYS_IN_WEEK) {
            String day = DateTimeFormatter.ofPattern("EEE", Locale.ROOT).format(start);
            return wide ? "EEE HH:mm" : "'" + day.substring(0, 2) + "' HH";
        }
        if (start.getYear() == now.getYear()) {
            return wide ? "EEE MMM dd HH:mm" : "MMM";
        }
        if (wide) {
            return "EEE MMM dd yyyy HH:mm";
        }
        return start.isAfter(now.plusYears(YEARS_SHOWN)) ? "'>5yrs'" : "yyyy";
    }
}
