package org.partita.server.state.writer;

import java.time.Duration;

/** Runs actions after a delay, on the thread that scheduled them. */
public interface ServerTimers {
    /** A scheduled action that has not run yet. */
    interface TimerHandle {
        Duration remaining();

        void cancel();
    }

    TimerHandle schedule(Duration delay, Runnable action);
}
