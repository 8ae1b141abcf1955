package org.partita.server;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.socket.nio.NioChannelOption;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.net.TcpConfig;
import io.vertx.core.transport.Transport;
import java.net.StandardSocketOptions;
import org.jspecify.annotations.Nullable;
import org.partita.core.link.PortGuard;

/**
 * The JDK's NIO transport with SO_REUSEPORT set on listening sockets, which {@link PortGuard} needs. Vert.x offers that
 * option only with its native transports.
 */
final class ReusePortTransport implements Transport {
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
