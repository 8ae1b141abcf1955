package org.partita.core.value;

import java.time.Instant;
import org.partita.core.error.ErrorCode;

/** The bounds of a time in seconds since 1970. */
public final class TimeBounds {
    /** The latest time allowed. Its year has four digits in every time zone. */
    public static final long MAX_TIME = Instant.parse("9999-12-31T00:00:00Z").getEpochSecond();

    private TimeBounds() {}

    public static long requireInBounds(long time) {
        if (time != clamp(time)) {
            throw ErrorCode.BAD_VALUE.because("a time must be between 1970-01-01 00:00 and 9999-12-31 00:00 UTC");
        }
        return time;
    }

    /** Clamps a time that cannot be refused, such as one that release 0.1.0 stored. */
    public static long clamp(long time) {
        return Math.max(0, Math.min(MAX_TIME, time));
    }
}
