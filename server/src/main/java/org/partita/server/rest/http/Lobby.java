package org.partita.server.rest.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.vertx.core.http.HttpConnection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the connections that have yet to finish a request's headers, which takes no credential. Past a bound, the one that has
 * dawdled longest is cut; an honest client is through in one round trip. It belongs to the server's event loop.
 */
public final class Lobby {
    private static final int MOST_CONNECTIONS = 10_000;

    private final int mostConnections;
    private final long mostBytes;
    private final Set<Guest> guests = new LinkedHashSet<>();
    private long bytes;

    /** Short headers take twenty times their length on the heap. */
    public Lobby() {
        this(MOST_CONNECTIONS, Runtime.getRuntime().maxMemory() / 64);
    }

    Lobby(int mostConnections, long mostBytes) {
        this.mostConnections = mostConnections;
        this.mostBytes = mostBytes;
    }

    /** Call it before anything has been read. The names are those of Vert.x's own handlers. */
    public void receive(HttpConnection connection) {
        Guest guest = new Guest(connection);
        ChannelPipeline pipeline = Connections.contextOf(connection).pipeline();
        pipeline.addBefore("httpDecoder", "undecoded", guest);
        pipeline.addBefore("handler", "decoded", new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                guest.hasSpoken = true;
                context.fireChannelRead(message);
            }
        });
        Connections.onClosed(connection, () -> dismiss(guest));
        keep(guest, 0);
    }

    private void keep(Guest guest, int more) {
        guests.add(guest);
        guest.held += more;
        bytes += more;
        while (guests.size() > mostConnections || bytes > mostBytes) {
            Guest oldest = guests.iterator().next();
            dismiss(oldest);
            Connections.cut(oldest.connection);
        }
    }

    private void dismiss(Guest guest) {
        guests.remove(guest);
        bytes -= guest.held;
        guest.held = 0;
    }

    /** Counts the bytes that have come since the decoder last passed anything on. */
    private final class Guest extends ChannelInboundHandlerAdapter {
        final HttpConnection connection;
        long held;
        boolean hasSpoken;

        Guest(HttpConnection connection) {
            this.connection = connection;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            int size = ((ByteBuf) message).readableBytes();
            hasSpoken = false;
            context.fireChannelRead(message);
            if (hasSpoken) {
                dismiss(this);
            } else if (context.channel().isActive()) {
                keep(this, size);
            }
        }
    }
}
