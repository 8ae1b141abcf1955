package org.partita.core.link;

import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocket;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.PbsConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A daemon's link to the server, dialled again whenever it breaks. Use it from one event loop. */
public final class Link<I, O> {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final long FIRST_RETRY_MILLIS = 50;
    private static final long LONGEST_RETRY_MILLIS = 1000;

    /** What the daemon does with its link. */
    public interface Listener<I> {
        /** The time to say hello. Whatever was sent before may have been lost. */
        void connected();

        void received(I message);

        void disconnected();
    }

    private final Vertx vertx;
    private final Dialler dialler;
    private final Way way;
    private final Class<I> incoming;
    private final Epoch epoch = Epoch.following();
    private @Nullable Channel<I, O> channel;
    private long retryMillis = FIRST_RETRY_MILLIS;

    /** Makes a link to one route of a cluster's server. It has yet to be started. */
    public Link(Vertx vertx, PbsConf conf, String route, Class<I> incoming) {
        this.vertx = vertx;
        this.incoming = incoming;
        dialler = new Dialler(vertx, conf.home(), route);
        way = Way.to(conf.url(), conf.home());
    }

    public void start(Listener<I> listener) {
        dialler.dial(way).onComplete(socket -> open(socket, listener), failure -> {
            if (retryMillis == FIRST_RETRY_MILLIS) {
                LOG.warn("Cannot reach the server, and will keep trying: {}", failure.getMessage());
            }
            retry(listener);
        });
    }

    /** Sends a message, or drops it while there is no connection. */
    public void send(O message) {
        if (channel != null) {
            channel.send(message);
        }
    }

    private void open(WebSocket socket, Listener<I> listener) {
        LOG.info("Connected to the server");
        retryMillis = FIRST_RETRY_MILLIS;
        Channel<I, O> opened = new Channel<>(vertx, socket, incoming, epoch);
        channel = opened;
        opened.onMessage(listener::received);
        opened.onClose(() -> {
            LOG.warn("Lost the server");
            channel = null;
            listener.disconnected();
            retry(listener);
        });
        listener.connected();
        socket.resume();
    }

    private void retry(Listener<I> listener) {
        vertx.setTimer(retryMillis, id -> start(listener));
        retryMillis = Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS);
    }
}
