package org.partita.server.link;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.partita.server.state.writer.ServerTimers;

/** Timers on a clock that the test advances. */
public final class FakeTimers implements ServerTimers {
    private final Map<Runnable, Duration> due = new LinkedHashMap<>();
    private Duration now = Duration.ZERO;

    @Override
    public TimerHandle schedule(Duration delay, Runnable action) {
        Duration at = now.plus(delay);
        due.put(action, at);
        return new TimerHandle() {
            @Override
            public Duration remaining() {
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

    public int pendingCount() {
        return due.size();
    }
}
