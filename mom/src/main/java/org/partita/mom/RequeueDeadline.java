package org.partita.mom;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.partita.mom.launch.ShepherdFields;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a node's shepherds how soon the server may requeue their jobs if it hears no more of the node. Once that time has come and
 * no mom is alive, or the mom is cut off, they suspend their runs, so that no two copies work at once. requeue_deadline.c is the other end.
 * All state is in the file, so a new mom goes on from it.
 */
record RequeueDeadline(Path file) {
    static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(RequeueDeadline.class);

    /** Allows for the age of the server's answer and for the shepherds' polling interval. */
    private static final long MARGIN_SECONDS = 30;

    private static final long MAX_SECONDS = Integer.MAX_VALUE;

    /** The deadline without a mom. */
    private static final String DEADLINE = "monotonic_millis";

    /** How long after the server's answer that is. */
    private static final String DELAY = "delay_millis";

    /** The deadline that holds although the mom is alive. */
    private static final String CUT_OFF = "cut_off_millis";

    /** On Linux this is CLOCK_MONOTONIC, which the shepherds read too. */
    static long nowMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** Moves the deadline forward. Call it when the server has just answered with its node_fail_requeue. */
    void renew(long delaySeconds) {
        if (delaySeconds == 0) {
            clear();
            return;
        }
        long seconds = Math.max(0, Math.min(delaySeconds, MAX_SECONDS));
        long millis = TimeUnit.SECONDS.toMillis(Math.max(seconds / 2, seconds - MARGIN_SECONDS));
        replace(new ShepherdFields().add(DEADLINE, nowMillis() + millis).add(DELAY, millis));
    }

    /** A server may be at work without this node, but not since before safeAt. One that starts or resumes counts from then. */
    void markCutOff(long safeAt) {
        read().filter(kept -> kept.first(CUT_OFF).isEmpty()).ifPresent(kept -> {
            long at = Math.max(kept.number(DEADLINE, 0), safeAt + kept.number(DELAY, 0));
            LOG.warn(
                    "A server's address does not answer. If that lasts, rerunnable jobs are suspended in {} s",
                    TimeUnit.MILLISECONDS.toSeconds(Math.max(0, at - nowMillis())));
            replace(kept.add(CUT_OFF, at));
        });
    }

    /** Every address answers again. Past the deadline that is too late, since only a server knows what it has requeued. */
    void clearCutOff(long now) {
        read().filter(kept -> now < kept.number(CUT_OFF, Long.MIN_VALUE))
                .ifPresent(kept -> replace(kept.without(CUT_OFF)));
    }

    /** Removes the deadline, because the server will wait for this node indefinitely. */
    void clear() {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}", file, e.toString());
        }
    }

    private Optional<ShepherdFields> read() {
        try {
            return Optional.of(ShepherdFields.parse(Files.readAllBytes(file)));
        } catch (NoSuchFileException lifted) {
            return Optional.empty();
        } catch (IOException e) {
            LOG.warn("Cannot read {}: {}", file, e.toString());
            return Optional.empty();
        }
    }

    private void replace(ShepherdFields fields) {
        try {
            Path draft = file.resolveSibling(file.getFileName() + ".draft");
            Files.write(draft, fields.bytes());
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
            // A full disk must not keep jobs suspended.
            if (read().flatMap(kept -> kept.first(CUT_OFF)).isPresent()) {
                clear();
            }
        }
    }
}
