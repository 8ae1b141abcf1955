package org.partita.core.state;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobClass;
import org.partita.core.json.PinnedFormat;

/**
 * How long one class of jobs has been blocked by its owner's limits.
 *
 * @param seconds the total, not counting the current interval
 * @param since when the current interval began, if the class is blocked now
 */
@PinnedFormat("database/blocked-clock")
public record BlockedClock(
        JobClass jobs, long seconds, @Nullable Long since) {
    public boolean isRunning() {
        return since != null;
    }

    public long secondsAt(long now) {
        return seconds + (since == null ? 0 : Math.max(0, now - since));
    }
}
