package org.partita.core.link;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.PbsConf;
import org.slf4j.LoggerFactory;

/**
 * Keeps a local cluster's plain port from other users while its server is down, so that no client sends them a token. A socket is bound to
 * the port with SO_REUSEPORT and never listens. Connections are then refused as at a free port, and Linux lets only sockets of the same
 * user bind beside it, as the server's does.
 */
public final class PortHold {
    private static final long RETRY_MILLIS = 1000;
    private static final int PROBE_MILLIS = 1000;

    private PortHold() {}

    /** Holds the port for as long as this process lives, from the moment that it can be had. */
    public static void start(PbsConf conf) {
        if (!Way.isSecure(conf.url())) {
            Thread thread = new Thread(() -> hold(conf), "port hold");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Sockets that share a port share its connections, so a server must not listen beside another of its user's. */
    public static void requireNoListener(String address, int port) throws IOException {
        try (SocketChannel probe = SocketChannel.open()) {
            probe.socket().connect(new InetSocketAddress(address, port), PROBE_MILLIS);
        } catch (ConnectException refused) {
            return;
        }
        throw new BindException("Address already in use");
    }

    @SuppressWarnings("try") // The sockets are only held.
    private static void hold(PbsConf conf) {
        try {
            // A daemon of another user than the server's would keep the server out.
            if (!Files.getOwner(conf.home().credentialFile()).equals(Files.getOwner(Path.of("/proc/self")))) {
                return;
            }
            while (true) {
                // Clients that are given localhost try ::1 first.
                try (SocketChannel held = bind(conf.url().getHost(), conf.url().getPort());
                        SocketChannel ipv6 = bind("::1", conf.url().getPort())) {
                    Thread.sleep(held == null ? RETRY_MILLIS : Long.MAX_VALUE);
                }
            }
        } catch (IOException | InterruptedException e) {
            LoggerFactory.getLogger(PortHold.class).warn("Cannot hold the port of {}: {}", conf.url(), e.toString());
        }
    }

    private static @Nullable SocketChannel bind(String address, int port) throws IOException {
        SocketChannel socket = SocketChannel.open();
        try {
            return socket.setOption(StandardSocketOptions.SO_REUSEPORT, true)
                    .bind(new InetSocketAddress(address, port));
        } catch (IOException | IllegalArgumentException takenOrNoSuchAddress) {
            socket.close();
            return null;
        }
    }
}
