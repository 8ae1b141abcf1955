package org.partita.mom;

import io.vertx.core.Context;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.process.DaemonThreadPools;

/**
 * Tells a server that is stopped or frozen, and so requeues nothing, from one that may be running without this node. While the server's
 * answers are overdue, it tries a TCP connection to each server's address. The node is cut off if one neither accepts nor refuses it.
 * That does not depend on the link, which may be half open. It belongs to the mom's event loop.
 */
final class ServerReachabilityProbe {
    private static final long PROBE_INTERVAL_MILLIS = 5000;
    private static final long OVERDUE_MILLIS = RequeueDeadline.RENEWAL_INTERVAL.toMillis() + 2000;
    private static final int CONNECT_MILLIS = 3000;
    private static final long LONG_AGO = Long.MIN_VALUE / 2;

    private final RequeueDeadline deadline;
    private final LongSupplier clock;
    private final List<URI> servers;
    private long answeredAt = LONG_AGO;
    private long probedAt = LONG_AGO;
    private long previousProbeAt = LONG_AGO;
    private boolean isProbing;
    private boolean wasReachable;

    /** The latest time at which no server can have been at work without this node. */
    private long safeAt = LONG_AGO;

    ServerReachabilityProbe(RequeueDeadline deadline, LongSupplier clock, List<ServerEndpoint> endpoints) {
        this.deadline = deadline;
        this.clock = clock;
        // A server that is reached through its Unix socket is on this machine, and needs no probe.
        servers = endpoints.stream()
                .filter(ServerEndpoint.Tcp.class::isInstance)
                .map(endpoint -> ((ServerEndpoint.Tcp) endpoint).url())
                .toList();
    }

    void start(Context loop) {
        if (servers.isEmpty()) {
            return;
        }
        Executor thread = DaemonThreadPools.create(1, "server probe");
        loop.owner().setPeriodic(TimeUnit.SECONDS.toMillis(1), id -> {
            if (beginProbe()) {
                thread.execute(() -> {
                    boolean isReachable = servers.stream().allMatch(ServerReachabilityProbe::answers);
                    loop.runOnContext(none -> endProbe(isReachable));
                });
            }
        });
    }

    void serverAnswered() {
        answeredAt = clock.getAsLong();
        wasReachable = false;
    }

    void linkClosed() {
        answeredAt = LONG_AGO;
    }

    /** Returns whether a probe is due, which {@link #endProbe} must then follow. */
    boolean beginProbe() {
        if (isProbing || !isOverdue() || clock.getAsLong() - probedAt < PROBE_INTERVAL_MILLIS) {
            return false;
        }
        isProbing = true;
        previousProbeAt = probedAt;
        probedAt = clock.getAsLong();
        return true;
    }

    void endProbe(boolean isReachable) {
        isProbing = false;
        if (!isOverdue()) {
            return;
        }
        if (isReachable) {
            // One good probe proves little, since the network may have come back too briefly for the link.
            safeAt = wasReachable ? previousProbeAt : safeAt;
            deadline.clearCutOff(clock.getAsLong());
        } else {
            deadline.markCutOff(safeAt);
        }
        wasReachable = isReachable;
    }

    private boolean isOverdue() {
        return clock.getAsLong() - answeredAt > OVERDUE_MILLIS;
    }

    /** A timeout, a missing route and an unknown name each throw something other than a ConnectException. */
    static boolean answers(URI server) {
        try (Socket probe = new Socket()) {
            probe.connect(new InetSocketAddress(server.getHost(), server.getPort()), CONNECT_MILLIS);
            return true;
        } catch (ConnectException refused) {
            return true;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }
}
