package org.partita.sched.process;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import org.partita.core.api.Api;
import org.partita.core.home.PbsConf;
import org.partita.core.link.Link;
import org.partita.core.link.PortHold;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

/** Keeps the link on an event loop of its own, where pings are answered however long a pass takes. */
final class ServerLink {
    private final Context loop;
    private final Link<ToSched, FromSched> link;
    private final Inbox inbox;

    /** Counted on the event loop. */
    private long connection;

    /** The last connection that the planning thread has heard of. */
    private long knownConnection;

    ServerLink(Vertx vertx, PbsConf conf, Inbox inbox) {
        this.inbox = inbox;
        loop = vertx.getOrCreateContext();
        link = new Link<>(vertx, conf, Api.SCHED_LINK, ToSched.class);
        PortHold.start(conf);
    }

    /** The listener is called through the inbox. */
    void start(Link.Listener<ToSched> listener) {
        loop.runOnContext(none -> link.start(new Link.Listener<>() {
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

    /** For the planning thread. What was meant for a connection that has since closed is dropped. */
    void send(FromSched message) {
        long meantFor = knownConnection;
        loop.runOnContext(none -> {
            if (meantFor == connection) {
                link.send(message);
            }
        });
    }

    /** For the planning thread. */
    boolean hasEverConnected() {
        return knownConnection > 0;
    }
}
