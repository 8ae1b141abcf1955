package org.partita.core.wire;

/**
 * The jobs that share a job's output files. What the files contained before the group began is replaced.
 *
 * @param firstJob the lowest job number in the group
 * @param since when that job was submitted
 * @param shared the letters, o and e, of the streams whose files other jobs are known to write to
 */
public record OutputGroup(long firstJob, long since, String shared) {
    /** The first link protocol that supports output groups. An older mom would refuse a launch that has one. */
    public static final int MIN_PROTOCOL = 2;
}
