package org.partita.sched.simulate;

/**
 * What became of a job that ran to its end. Times are seconds since 1970.
 *
 * @param start that of the run which ended it
 * @param waited all its seconds in the queue or suspended
 * @param ran the length of that run
 * @param work the CPU seconds of that run within the simulation
 */
public record Fate(long start, long end, long waited, long ran, long work) {
    private static final long SHORTEST_RUN_FOR_SLOWDOWN = 10;

    double boundedSlowdown() {
        return Math.max(1, (double) (waited + ran) / (double) Math.max(ran, SHORTEST_RUN_FOR_SLOWDOWN));
    }
}
