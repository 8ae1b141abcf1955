package org.partita.core.link;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.nio.NioChannelOption;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketVersion;
import io.vertx.core.http.impl.UnpooledHttpClientConnection;
import io.vertx.core.http.impl.http1.Http1ClientConnection;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.TcpConfig;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.transport.Transport;
import java.net.StandardSocketOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Vert.x's public API cannot do. Only this class uses Vert.x's internals, which may change with any release;
 * VertxInternalsTest then says what broke.
 */
public final class VertxInternals {
    private VertxInternals() {}

    public static ChannelHandlerContext nettyContextOf(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext();
    }

    public static ChannelHandlerContext nettyContextOf(NetSocket socket) {
        return ((NetSocketInternal) socket).channelHandlerContext();
    }

    /**
     * Upgrades a plain connection with the call that Vert.x's WebSocketClient makes. That client ignores a Unix address
     * and dials TCP.
     */
    static Future<WebSocket> upgradeToWebSocket(
            Context context, HttpClientConnection connection, String uri, MultiMap headers, long timeoutMillis) {
        ContextInternal loop = (ContextInternal) context;
        WebSocketClientOptions options =
                new WebSocketClientOptions().setMaxMessageSize(MessageChannel.MAX_MESSAGE_BYTES);
        Promise<WebSocket> socket = loop.promise();
        ((Http1ClientConnection) ((UnpooledHttpClientConnection) connection).unwrap())
                .toWebSocket(
                        loop,
                        uri,
                        headers,
                        /* allowOriginHeader= */ false,
                        options,
                        WebSocketVersion.V13,
                        List.of(),
                        timeoutMillis,
                        /* registerWriteHandlers= */ false,
                        options.getMaxFrameSize(),
                        socket);
        return socket.future();
    }

    /**
     * The JDK's NIO transport with SO_REUSEPORT set on listening sockets, which {@link PortGuard} needs. Vert.x offers
     * that option only with its native transports.
     */
    public static final class ReusePortTransport implements Transport {
        @Override
        public String name() {
            return NIO.name();
        }

        @Override
        public boolean available() {
            return true;
        }

        @Override
        public @Nullable Throwable unavailabilityCause() {
            return null;
        }

        @Override
        public NioTransport implementation() {
            return new NioTransport() {
                @Override
                public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap bootstrap) {
                    super.configure(config, domainSocket, bootstrap);
                    if (!domainSocket) {
                        bootstrap.option(NioChannelOption.of(StandardSocketOptions.SO_REUSEPORT), true);
                    }
                }
            };
        }
    }
}
