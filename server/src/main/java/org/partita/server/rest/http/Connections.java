package org.partita.server.rest.http;

import io.netty.channel.ChannelHandlerContext;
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
        // The channel's own close would pass through Vert.x's handler, and wait.
        var unused = contextOf(connection).close();
    }

    /** Vert.x's own handler is not called for one that has become a WebSocket. */
    static void onClosed(HttpConnection connection, Runnable handler) {
        contextOf(connection).channel().closeFuture().addListener(closed -> handler.run());
    }

    static ChannelHandlerContext contextOf(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext();
    }
}
