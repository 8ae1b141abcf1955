package org.partita.mom;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.partita.mom.launch.Fields;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a node's shepherds how soon the server may requeue their jobs if it hears no more of the node. Once that time has come and
 * no mom is alive, they suspend their runs, so that no two copies work at once. orphan.c is the other end.
 */
record RequeueDeadline(Path file) {
    static final Duration RENEWAL = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(RequeueDeadline.class);

    /** Covers the age of the server's answer, and the shepherds' polling. */
    private static final long MARGIN_SECONDS = 30;

    private static final long MAX_SECONDS = Integer.MAX_VALUE;

    /** The server has just answered with its node_fail_requeue. */
    void renew(long delaySeconds) {
        if (delaySeconds == 0) {
            lift();
            return;
        }
        long seconds = Math.max(0, Math.min(delaySeconds, MAX_SECONDS));
        long left = Math.max(seconds / 2, seconds - MARGIN_SECONDS);
        // On Linux this is CLOCK_MONOTONIC, which the shepherds read too.
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime()) + TimeUnit.SECONDS.toMillis(left);
        try {
            Path draft = file.resolveSibling(file.getFileName() + ".draft");
            Files.write(draft, new Fields().add("monotonic_millis", millis).bytes());
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
        }
    }

    /** The server will wait for this node, however long. */
    void lift() {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}", file, e.toString());
        }
    }
}
