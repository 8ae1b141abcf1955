package org.partita.core.state;

import java.util.Locale;
import org.partita.core.json.PinnedFormat;

/**
 * The CPU time of one partition that was kept idle for one top job or reservation, within one quarter of an hour.
 *
 * @param since its first second
 * @param until the second after its last
 */
public record ClaimedIdleTime(Key key, long since, long until, long cpuSeconds) {
    /** In every time zone, a day begins on a multiple of this. */
    public static final long QUARTER_HOUR_SECONDS = 900;

    /** What the CPUs are kept idle for. */
    @PinnedFormat("database/held-time-cause")
    public enum Cause {
        /** They are kept for a top job. */
        HELD,
        RESERVED;

        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The key under which idle time is summed.
     *
     * @param holder the job's or the reservation's id, without the server
     */
    public record Key(
            long quarter, String partition, Cause cause, String holder, String user, String group, String project) {}

    public ClaimedIdleTime plus(ClaimedIdleTime other) {
        return new ClaimedIdleTime(
                key, Math.min(since, other.since), Math.max(until, other.until), cpuSeconds + other.cpuSeconds);
    }
}
