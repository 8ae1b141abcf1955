package org.partita.core.process;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Creates thread pools for waiting on a site's programs. */
public final class DaemonThreadPools {
    private static final long IDLE_TIMEOUT_SECONDS = 60;

    private DaemonThreadPools() {}

    /**
     * Creates a pool whose threads exit when idle. Its queue is unbounded, so the caller must limit the number of
     * waiting tasks.
     */
    public static ExecutorService create(int maxThreads, String name) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                maxThreads, maxThreads, IDLE_TIMEOUT_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, name);
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
