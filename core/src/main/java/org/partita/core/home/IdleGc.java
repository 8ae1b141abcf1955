package org.partita.core.home;

import io.vertx.core.Vertx;

/**
 * Runs the garbage collector periodically while the heap is larger than at start-up, to release the memory that a burst
 * of work took. An idle JVM never collects, and so would keep it.
 */
public final class IdleGc {
    private static final long PERIOD_MILLIS = 20_000;

    private IdleGc() {}

    public static void start(Vertx vertx) {
        Runtime jvm = Runtime.getRuntime();
        long initialHeapBytes = jvm.totalMemory();
        vertx.setPeriodic(PERIOD_MILLIS, id -> {
            if (jvm.totalMemory() > initialHeapBytes) {
                jvm.gc();
            }
        });
    }
}
