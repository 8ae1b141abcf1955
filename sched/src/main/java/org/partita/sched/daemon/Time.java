package org.partita.sched.daemon;

import java.time.Duration;

/** The two clocks that a scheduler reads. */
public interface Time {
    /** Seconds since 1970, for plans. */
    long epochSecond();

    /** Time since some fixed moment, for pauses and deadlines. Setting the system's clock does not move it. */
    Duration elapsed();
}
