package org.partita.core.state;

import java.util.Locale;
import org.partita.core.json.PinnedFormat;

/**
 * The CPU time of one partition that was kept for one job or reservation, and not used, within a quarter of an hour.
 *
 * @param since the first second of it
 * @param until the second after the last
 */
public record HeldTime(Key key, long since, long until, long cpuSeconds) {
    /** Days begin on a multiple of it in every time zone. */
    public static final long QUARTER_SECONDS = 900;

    /** What CPUs are kept for. */
    @PinnedFormat("database/held-time-cause")
    public enum Cause {
        /** A top job. */
        HELD,
        RESERVED;

        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What it is summed under.
     *
     * @param holder the job's or the reservation's id, without the server
     */
    public record Key(
            long quarter, String partition, Cause cause, String holder, String user, String group, String project) {}

    public HeldTime plus(HeldTime other) {
        return new HeldTime(
                key, Math.min(since, other.since), Math.max(until, other.until), cpuSeconds + other.cpuSeconds);
    }
}
