package org.partita.core.timer;

import java.time.Duration;

/** Tells the time, and runs actions after a delay on the thread that scheduled them. */
public interface Timers {
    /** A scheduled action that has not run yet. */
    interface TimerHandle {
        Duration remaining();

        void cancel();
    }

    long epochSeconds();

    TimerHandle schedule(Duration delay, Runnable action);
}
