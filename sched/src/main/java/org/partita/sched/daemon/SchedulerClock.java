package org.partita.sched.daemon;

import java.time.Duration;
import java.time.ZoneId;

/** The wall clock and the monotonic clock that a scheduler reads. */
public interface SchedulerClock {
    /** Returns the seconds since 1970, which plans are made in. */
    long epochSecond();

    /** The zone of prime time and dedicated time. */
    ZoneId zone();

    /**
     * Returns monotonic time since an arbitrary moment, for delays and deadlines. Setting the system clock does not
     * change it.
     */
    Duration elapsed();
}
