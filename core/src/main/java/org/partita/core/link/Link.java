package org.partita.core.link;

import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final List<Way> ways;
    private final Class<I> incoming;
    private final Epoch epoch = Epoch.following();
    private @Nullable Channel<I, O> channel;

    /** Why each way last failed, so that each cause is logged once. */
    private final Map<Way, String> causes = new HashMap<>();

    /** How many it has opened. A search that began before the last one is over. */
    private long connections;

    /** Makes a link to one route of a cluster's server. It has yet to be started. */
    public Link(Vertx vertx, PbsConf conf, String route, Class<I> incoming) {
        this.vertx = vertx;
        this.incoming = incoming;
        dialler = new Dialler(vertx, conf.home(), route);
        ways = Way.toAll(conf);
    }

    /** Dials every server side by side, so that a frozen one delays nothing. Only the active one accepts. */
    public void start(Listener<I> listener) {
        ways.forEach(way -> dial(way, listener, connections, FIRST_RETRY_MILLIS));
    }

    /** Sends a message, or drops it while there is no connection. */
    public void send(O message) {
        if (channel != null) {
            channel.send(message);
        }
    }

    private void dial(Way way, Listener<I> listener, long search, long retryMillis) {
        if (search != connections) {
            return;
        }
        dialler.dial(way).onComplete(dialled -> {
            if (dialled.failed()) {
                String cause = String.valueOf(dialled.cause().getMessage());
                if (!cause.equals(causes.put(way, cause))) {
                    LOG.warn("Cannot reach the server at {}, and will keep trying: {}", way.text(), cause);
                }
                vertx.setTimer(
                        retryMillis,
                        id -> dial(way, listener, search, Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS)));
            } else if (search == connections) {
                LOG.info("Connected to the server at {}", way.text());
                open(dialled.result(), listener);
            } else {
                dialled.result().resume().close();
            }
        });
    }

    private void open(WebSocket socket, Listener<I> listener) {
        connections++;
        causes.clear();
        Channel<I, O> opened = new Channel<>(vertx, socket, incoming, epoch);
        channel = opened;
        if (ways.size() > 1) {
            opened.hurry();
        }
        opened.onMessage(listener::received);
        opened.onClose(() -> {
            LOG.warn("Lost the server");
            channel = null;
            listener.disconnected();
            vertx.setTimer(FIRST_RETRY_MILLIS, id -> start(listener));
        });
        listener.connected();
        socket.resume();
    }
}
