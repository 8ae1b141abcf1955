package org.partita.server.rest.http;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;

/** Ends connections. */
public final class Connections {
    private Connections() {}

    /** Drops what is still to be sent. Vert.x's own close and reset wait for that, for ever if the client has stopped reading. */
    public static void cut(HttpServerRequest request) {
        var unused =
                ((ConnectionBase) request.connection()).channelHandlerContext().close();
    }
}
