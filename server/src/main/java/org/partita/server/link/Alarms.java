package org.partita.server.link;

import java.time.Duration;

/** Runs actions later, on the thread that asked. */
public interface Alarms {
    /** One action that is waiting. */
    interface Alarm {
        Duration left();

        void cancel();
    }

    Alarm set(Duration delay, Runnable action);
}
