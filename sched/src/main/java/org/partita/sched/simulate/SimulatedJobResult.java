package org.partita.sched.simulate;

/**
 * The result of a simulated job that ran to its end. Times are seconds since 1970.
 *
 * @param start the start of its final run
 * @param waited all its seconds in the queue or suspended
 * @param ran the length of its final run
 * @param cpuSeconds the CPU seconds of that run within the simulation
 */
public record SimulatedJobResult(long start, long end, long waited, long ran, long cpuSeconds) {
    private static final long MIN_RUN_FOR_SLOWDOWN = 10;

    double boundedSlowdown() {
        return Math.max(1, (double) (waited + ran) / (double) Math.max(ran, MIN_RUN_FOR_SLOWDOWN));
    }
}
