package org.partita.mom.run;

import java.time.Duration;

/** The mom's clock and timers. Tasks run on the mom's single thread. */
public interface MomTimers {
    long epochSeconds();

    void after(Duration delay, Runnable task);
}
