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

/**
 * A daemon's link to the server. It reconnects whenever the link breaks, and retries with exponential backoff. Use it
 * from one event loop.
 */
public final class ReconnectingLink<I, O> {
    private static final Logger LOG = LoggerFactory.getLogger(ReconnectingLink.class);
    private static final long FIRST_RETRY_MILLIS = 50;
    private static final long MAX_RETRY_MILLIS = 1000;

    /** Receives the events of the link. */
    public interface Listener<I> {
        /**
         * Called on each new connection, when the daemon should send its hello. Messages sent earlier may have been
         * lost.
         */
        void connected();

        void received(I message);

        void disconnected();
    }

    private final Vertx vertx;
    private final WebSocketConnector connector;
    private final List<ServerEndpoint> endpoints;
    private final Class<I> incoming;
    private final EpochFence epochFence = EpochFence.forClient();
    private @Nullable MessageChannel<I, O> channel;

    /** The last failure of each endpoint, so that a repeated cause is logged only once. */
    private final Map<ServerEndpoint, String> lastFailures = new HashMap<>();

    /**
     * The number of connections opened so far. Attempts that began before the latest connection see the change and
     * stop.
     */
    private long generation;

    /** Creates a link to one route of a cluster's server. It does not connect until it is started. */
    public ReconnectingLink(Vertx vertx, PbsConf conf, String route, Class<I> incoming) {
        this.vertx = vertx;
        this.incoming = incoming;
        connector = new WebSocketConnector(vertx, conf.home(), route);
        endpoints = ServerEndpoint.allOf(conf);
    }

    /** Connects to all servers in parallel, so that a frozen one causes no delay. Only the active server accepts. */
    public void start(Listener<I> listener) {
        endpoints.forEach(endpoint -> connect(endpoint, listener, generation, FIRST_RETRY_MILLIS));
    }

    /** Sends a message, or drops it while there is no connection. */
    public void send(O message) {
        if (channel != null) {
            channel.send(message);
        }
    }

    private void connect(ServerEndpoint endpoint, Listener<I> listener, long attemptGeneration, long retryMillis) {
        if (attemptGeneration != generation) {
            return;
        }
        connector.connect(endpoint).onComplete(attempt -> {
            if (attempt.failed()) {
                String cause = String.valueOf(attempt.cause().getMessage());
                if (!cause.equals(lastFailures.put(endpoint, cause))) {
                    LOG.warn("Cannot reach the server at {}, and will keep trying: {}", endpoint.text(), cause);
                }
                vertx.setTimer(
                        retryMillis,
                        id -> connect(
                                endpoint, listener, attemptGeneration, Math.min(retryMillis * 2, MAX_RETRY_MILLIS)));
            } else if (attemptGeneration == generation) {
                LOG.info("Connected to the server at {}", endpoint.text());
                open(attempt.result(), listener);
            } else {
                attempt.result().resume().close();
            }
        });
    }

    private void open(WebSocket socket, Listener<I> listener) {
        generation++;
        lastFailures.clear();
        MessageChannel<I, O> opened = new MessageChannel<>(vertx, socket, incoming, epochFence);
        channel = opened;
        if (endpoints.size() > 1) {
            opened.useFailoverTimeout();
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
