package org.partita.core.home;

import io.vertx.core.Vertx;

/** Gives back the memory that a burst of work took. An idle JVM never collects, and so would keep it. */
public final class Slimming {
    private static final long PERIOD_MILLIS = 20_000;

    private Slimming() {}

    public static void start(Vertx vertx) {
        Runtime jvm = Runtime.getRuntime();
        long slimBytes = jvm.totalMemory();
        vertx.setPeriodic(PERIOD_MILLIS, id -> {
            if (jvm.totalMemory() > slimBytes) {
                jvm.gc();
            }
        });
    }
}
