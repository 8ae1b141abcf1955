package org.partita.core.job;

/** What a run has used so far. Memory figures are peaks. */
public record Usage(long wallSeconds, long cpuMillis, long memBytes, long vmemBytes) {
    public static final Usage NONE = new Usage(0, 0, 0, 0);

    /** With what the same run has used on another node. */
    public Usage beside(Usage other) {
        return new Usage(
                wallSeconds, cpuMillis + other.cpuMillis, memBytes + other.memBytes, vmemBytes + other.vmemBytes);
    }

    /** The times add up. Of the peaks, the higher stays. */
    public Usage plus(Usage other) {
        return new Usage(
                wallSeconds + other.wallSeconds,
                cpuMillis + other.cpuMillis,
                Math.max(memBytes, other.memBytes),
                Math.max(vmemBytes, other.vmemBytes));
    }
}
