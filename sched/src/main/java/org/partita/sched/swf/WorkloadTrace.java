package org.partita.sched.swf;

import java.time.ZoneId;
import java.util.List;

/**
 * A job log in the Standard Workload Format.
 *
 * @param origin the seconds since 1970 at the log's second 0
 * @param entries in the order of the file
 */
public record WorkloadTrace(long origin, ZoneId zone, List<Entry> entries) {
    /**
     * One job. Its times are in seconds, and a value that the log lacks is zero or negative.
     *
     * @param runSeconds how long it ran, capped at its requested walltime
     */
    public record Entry(
            long number, long submitted, long runSeconds, long walltime, long processors, long user, long group) {
        public boolean canRunOn(long machine) {
            return submitted >= 0 && runSeconds > 0 && processors > 0 && processors <= machine;
        }
    }
}
