package org.partita.server.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.vertx.core.http.HttpConnection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.partita.core.link.VertxInternals;

/**
 * Limits the number and memory of connections that have not finished sending a request's headers, which anyone can open
 * without a credential (a slowloris attack). Past a limit, the connection that has been pending longest is aborted; an
 * honest client finishes in one round trip. Use it only on the server's event loop.
 */
public final class PendingConnectionLimiter {
    private static final int MAX_CONNECTIONS = 10_000;

    private final int maxConnections;
    private final long maxBytes;
    private final Set<PendingConnection> pending = new LinkedHashSet<>();
    private long bytes;

    /** The byte limit is a small part of the heap, because short headers take twenty times their length there. */
    public PendingConnectionLimiter() {
        this(MAX_CONNECTIONS, Runtime.getRuntime().maxMemory() / 64);
    }

    PendingConnectionLimiter(int maxConnections, long maxBytes) {
        this.maxConnections = maxConnections;
        this.maxBytes = maxBytes;
    }

    /**
     * Call this before anything has been read from the connection. The pipeline names are those of Vert.x's own
     * handlers.
     */
    public void register(HttpConnection connection) {
        PendingConnection entry = new PendingConnection(connection);
        ChannelPipeline pipeline = VertxInternals.nettyContextOf(connection).pipeline();
        pipeline.addBefore("httpDecoder", "undecoded", entry);
        pipeline.addBefore("handler", "decoded", new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                entry.decodedMessage = true;
                context.fireChannelRead(message);
            }
        });
        HttpConnections.onClosed(connection, () -> untrack(entry));
        track(entry, 0);
    }

    private void track(PendingConnection entry, int more) {
        pending.add(entry);
        entry.undecodedBytes += more;
        bytes += more;
        while (pending.size() > maxConnections || bytes > maxBytes) {
            PendingConnection oldest = pending.iterator().next();
            untrack(oldest);
            HttpConnections.abort(oldest.connection);
        }
    }

    private void untrack(PendingConnection entry) {
        pending.remove(entry);
        bytes -= entry.undecodedBytes;
        entry.undecodedBytes = 0;
    }

    /** Counts the bytes that have arrived since the HTTP decoder last produced a message. */
    private final class PendingConnection extends ChannelInboundHandlerAdapter {
        final HttpConnection connection;
        long undecodedBytes;
        boolean decodedMessage;

        PendingConnection(HttpConnection connection) {
            this.connection = connection;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            int size = ((ByteBuf) message).readableBytes();
            decodedMessage = false;
            context.fireChannelRead(message);
            if (decodedMessage) {
                untrack(this);
            } else if (context.channel().isActive()) {
                track(this, size);
            }
        }
    }
}
