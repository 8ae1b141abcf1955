package org.partita.core.wire;

/**
 * The jobs that write to a job's output files together with it. What the files held before them is replaced.
 *
 * @param firstJob the lowest of their numbers
 * @param since when that one was submitted
 * @param shared the letters, o and e, of the streams whose files others are known to write to
 */
public record OutputGroup(long firstJob, long since, String shared) {
    /** A mom of an earlier link protocol would refuse a launch that has one. */
    public static final int SINCE_PROTOCOL = 2;
}
