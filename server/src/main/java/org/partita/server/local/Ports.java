package org.partita.server.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.partita.core.error.Fatal;

/** Ports on the loopback address. */
final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    static boolean isFree(int port) {
        try {
            return bind(port) == port;
        } catch (IOException e) {
            return false;
        }
    }

    static int anyFree() {
        return require(0);
    }

    /** Fails unless the port can be bound now, and returns its number. */
    static int require(int port) {
        try {
            return bind(port);
        } catch (IOException e) {
            throw new Fatal(
                    "cannot listen on port " + port + " (" + e.getMessage()
                            + "); choose another with --port, or let --port 0 pick one",
                    e);
        }
    }

    private static int bind(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return socket.getLocalPort();
        }
    }
}
