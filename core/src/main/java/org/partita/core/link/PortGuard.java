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
 * Keeps other users from taking a local cluster's plain port while its server is down, so that no client sends them a
 * token. It binds a socket to the port with SO_REUSEPORT and never listens. Connections are then refused as at a free
 * port, and Linux lets only sockets of the same user, such as the server's, bind to the port too.
 */
public final class PortGuard {
    private static final long RETRY_MILLIS = 1000;
    private static final int PROBE_TIMEOUT_MILLIS = 1000;

    private PortGuard() {}

    /** Keeps the port bound for the life of this process, and retries until the port is available. */
    public static void start(PbsConf conf) {
        if (!ServerEndpoint.isSecure(conf.url())) {
            Thread thread = new Thread(() -> keepBound(conf), "port hold");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /**
     * Throws if something already listens on the port. Sockets that share a port also share its connections, so a
     * server must not listen beside another server of the same user.
     */
    public static void requireNoListener(String address, int port) throws IOException {
        try (SocketChannel probe = SocketChannel.open()) {
            probe.socket().connect(new InetSocketAddress(address, port), PROBE_TIMEOUT_MILLIS);
        } catch (ConnectException refused) {
            return;
        }
        throw new BindException("Address already in use");
    }

    @SuppressWarnings("try") // The sockets only need to stay open.
    private static void keepBound(PbsConf conf) {
        try {
            // If this daemon ran as a different user than the server, its socket would keep the server from binding.
            if (!Files.getOwner(conf.home().credentialFile()).equals(Files.getOwner(Path.of("/proc/self")))) {
                return;
            }
            while (true) {
                // Clients that are given localhost try ::1 first.
                try (SocketChannel bound = bind(conf.url().getHost(), conf.url().getPort());
                        SocketChannel ipv6 = bind("::1", conf.url().getPort())) {
                    Thread.sleep(bound == null ? RETRY_MILLIS : Long.MAX_VALUE);
                }
            }
        } catch (IOException | InterruptedException e) {
            LoggerFactory.getLogger(PortGuard.class).warn("Cannot hold the port of {}: {}", conf.url(), e.toString());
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
