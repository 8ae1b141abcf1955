package org.partita.core.link;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** Makes the Vert.x instance of a Partita process. */
public final class VertxFactory {
    private static final int WORKER_THREADS = 4;

    private VertxFactory() {}

    /**
     * Returns options with one event loop, so that a daemon's state needs no locks, and with no file cache, so that no
     * directory is left behind.
     */
    public static VertxOptions options() {
        return new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(WORKER_THREADS)
                .setInternalBlockingPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
    }

    public static Vertx create() {
        return Vertx.vertx(options());
    }
}
