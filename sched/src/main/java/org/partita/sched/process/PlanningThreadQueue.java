package org.partita.sched.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** A bounded queue that hands work from other threads to the planning thread. */
final class PlanningThreadQueue {
    private static final int CAPACITY = 50_000;

    private final BlockingQueue<Runnable> work = new ArrayBlockingQueue<>(CAPACITY);

    /** Blocks while the queue is full. This applies backpressure, by stopping the link from reading more. */
    void put(Runnable task) {
        try {
            work.put(task);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether a pass should be cut short, so that the link is never blocked. */
    boolean isOverHalfFull() {
        return work.size() > CAPACITY / 2;
    }

    /** Waits up to the timeout for work, then runs everything that has arrived. */
    void runAll(Duration timeout) throws InterruptedException {
        Runnable first = work.poll(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        if (first != null) {
            List<Runnable> tasks = new ArrayList<>(List.of(first));
            work.drainTo(tasks);
            tasks.forEach(Runnable::run);
        }
    }
}
