package org.partita.core.link;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** Makes the Vert.x instance of a Partita process. */
public final class Loops {
    private static final int WORKERS = 4;

    private Loops() {}

    /** One event loop, so that a daemon's state needs no locks, and no cache directory to leave behind. */
    public static VertxOptions options() {
        return new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(WORKERS)
                .setInternalBlockingPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
    }

    public static Vertx create() {
        return Vertx.vertx(options());
    }
}
