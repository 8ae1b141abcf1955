package org.partita.sched.process;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import org.partita.core.api.Api;
import org.partita.core.home.PbsConf;
import org.partita.core.link.PortGuard;
import org.partita.core.link.ReconnectingLink;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

/** Runs the link to the server on its own event loop, so that pings are answered however long a pass takes. */
final class SchedulerServerLink {
    private final Context loop;
    private final ReconnectingLink<ToSched, FromSched> link;
    private final PlanningThreadQueue inbox;

    /** The number of the current connection. Only the event loop uses it. */
    private long connection;

    /** The number of the last connection that the planning thread has been told of. */
    private long knownConnection;

    SchedulerServerLink(Vertx vertx, PbsConf conf, PlanningThreadQueue inbox) {
        this.inbox = inbox;
        loop = vertx.getOrCreateContext();
        link = new ReconnectingLink<>(vertx, conf, Api.SCHED_LINK, ToSched.class);
        PortGuard.start(conf);
    }

    /** Starts the link. The listener is called on the planning thread, through its queue. */
    void start(ReconnectingLink.Listener<ToSched> listener) {
        loop.runOnContext(none -> link.start(new ReconnectingLink.Listener<>() {
            @Override
            public void connected() {
                long opened = ++connection;
                inbox.put(() -> {
                    knownConnection = opened;
                    listener.connected();
                });
            }

            @Override
            public void received(ToSched message) {
                inbox.put(() -> listener.received(message));
            }

            @Override
            public void disconnected() {
                inbox.put(listener::disconnected);
            }
        }));
    }

    /**
     * Sends a message from the planning thread. It is dropped if the connection that it was meant for has since closed.
     */
    void send(FromSched message) {
        long meantFor = knownConnection;
        loop.runOnContext(none -> {
            if (meantFor == connection) {
                link.send(message);
            }
        });
    }

    /** Only the planning thread may call this. */
    boolean hasEverConnected() {
        return knownConnection > 0;
    }
}
