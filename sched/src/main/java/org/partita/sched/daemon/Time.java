package org.partita.sched.daemon;

import java.time.Duration;
import java.time.ZoneId;

/** The two clocks that a scheduler reads. */
public interface Time {
    /** Seconds since 1970, for plans. */
    long epochSecond();

    /** The zone of prime time and dedicated time. */
    ZoneId zone();

    /** Time since some fixed moment, for pauses and deadlines. Setting the system's clock does not move it. */
    Duration elapsed();
}
