package org.partita.mom.run;

import java.time.Duration;

/** The mom's time. Tasks run on the mom's one thread. */
public interface Timers {
    long epochSeconds();

    void after(Duration delay, Runnable task);
}
