package org.partita.server.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import org.partita.core.link.VertxInternals;

/** Aborts HTTP connections and reports their closing, through the Netty channel underneath Vert.x. */
public final class HttpConnections {
    private HttpConnections() {}

    /**
     * Closes the connection and discards unsent data. Vert.x's own close and reset wait until it is sent, which is
     * forever if the client has stopped reading.
     */
    public static void abort(HttpServerRequest request) {
        abort(request.connection());
    }

    static void abort(HttpConnection connection) {
        // The channel's own close would pass through Vert.x's handler, and wait.
        var unused = VertxInternals.nettyContextOf(connection).close();
    }

    /**
     * Listens on the channel, because Vert.x's own close handler is not called for a connection that has become a
     * WebSocket.
     */
    static void onClosed(HttpConnection connection, Runnable handler) {
        VertxInternals.nettyContextOf(connection).channel().closeFuture().addListener(closed -> handler.run());
    }
}
