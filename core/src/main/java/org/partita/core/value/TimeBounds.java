package org.partita.core.value;

import java.time.Instant;
import org.partita.core.error.ErrorCode;

/** The bounds of a time in seconds since 1970. */
public final class TimeBounds {
    /** Its year has four digits in every time zone. */
    public static final long LATEST = Instant.parse("9999-12-31T00:00:00Z").getEpochSecond();

    private TimeBounds() {}

    public static long bounded(long time) {
        if (time != nearest(time)) {
            throw ErrorCode.BAD_VALUE.because("a time must be between 1970-01-01 00:00 and 9999-12-31 00:00 UTC");
        }
        return time;
    }

    /** For a time that cannot be refused, as one that 0.1.0 stored. */
    public static long nearest(long time) {
        return Math.max(0, Math.min(LATEST, time));
    }
}
