package org.partita.sched.swf;

import java.time.ZoneId;
import java.util.List;

/**
 * A job log.
 *
 * @param origin the seconds since 1970 at the log's second 0
 * @param entries in the order of the file
 */
public record Trace(long origin, ZoneId zone, List<Entry> entries) {
    /**
     * One job. Its times are in seconds, and a number that the log lacks is not positive.
     *
     * @param runs how long it ran, and no longer than it asked to
     */
    public record Entry(long number, long submitted, long runs, long walltime, long processors, long user, long group) {
        public boolean canRunOn(long machine) {
            return submitted >= 0 && runs > 0 && processors > 0 && processors <= machine;
        }
    }
}
