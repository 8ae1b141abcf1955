package org.partita.sched.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** Hands work from other threads to the one that plans. */
final class Inbox {
    private static final int CAPACITY = 50_000;

    private final BlockingQueue<Runnable> work = new ArrayBlockingQueue<>(CAPACITY);

    /** Waits while the inbox is full, which stops the link from reading more. */
    void put(Runnable task) {
        try {
            work.put(task);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether a pass should give way, so that the link is never made to wait. */
    boolean isCrowded() {
        return work.size() > CAPACITY / 2;
    }

    /** Waits a while for work, then runs all that has come. */
    void runAll(Duration patience) throws InterruptedException {
        Runnable first = work.poll(TimeUnit.NANOSECONDS.convert(patience), TimeUnit.NANOSECONDS);
        if (first != null) {
            List<Runnable> tasks = new ArrayList<>(List.of(first));
            work.drainTo(tasks);
            tasks.forEach(Runnable::run);
        }
    }
}
