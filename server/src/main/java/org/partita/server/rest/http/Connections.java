package org.partita.server.rest.http;

import io.netty.channel.Channel;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;

/** Ends connections. */
public final class Connections {
    private Connections() {}

    /** Drops what is still to be sent. Vert.x's own close and reset wait for that, for ever if the client has stopped reading. */
    public static void cut(HttpServerRequest request) {
        cut(request.connection());
    }

    static void cut(HttpConnection connection) {
        var unused = channelOf(connection).close();
    }

    /** Vert.x's own handler is not called for one that has become a WebSocket. */
    static void onClosed(HttpConnection connection, Runnable handler) {
        channelOf(connection).closeFuture().addListener(closed -> handler.run());
    }

    private static Channel channelOf(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext().channel();
    }
}
