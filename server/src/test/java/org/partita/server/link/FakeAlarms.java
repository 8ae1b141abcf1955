package org.partita.server.link;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Alarms on a clock that the test moves. */
public final class FakeAlarms implements Alarms {
    private final Map<Runnable, Duration> due = new LinkedHashMap<>();
    private Duration now = Duration.ZERO;

    @Override
    public Alarm set(Duration delay, Runnable action) {
        Duration at = now.plus(delay);
        due.put(action, at);
        return new Alarm() {
            @Override
            public Duration left() {
                return at.minus(now);
            }

            @Override
            public void cancel() {
                due.remove(action);
            }
        };
    }

    public void advance(Duration by) {
        now = now.plus(by);
        for (Runnable action : List.copyOf(due.keySet())) {
            if (due.containsKey(action) && due.get(action).compareTo(now) <= 0) {
                due.remove(action);
                action.run();
            }
        }
    }

    public int waiting() {
        return due.size();
    }
}
