package org.partita.server.local;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardSocketOptions;
import org.partita.core.error.Fatal;
import org.partita.core.link.PortHold;
import org.partita.server.process.Interfaces;

/** Ports of this machine. */
final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    static boolean isFree(int port) {
        try {
            return bind(LOOPBACK, port, false) == port;
        } catch (IOException e) {
            return false;
        }
    }

    static int anyFree() {
        return require(LOOPBACK, 0);
    }

    /** Fails unless the port can be bound now, and returns its number. */
    static int require(String address, int port) {
        return require(address, port, false);
    }

    /** With mayBeHeld, a port that this user's daemons only {@linkplain PortHold hold} counts as free. */
    static int require(String address, int port, boolean mayBeHeld) {
        try {
            return bind(address, port, mayBeHeld);
        } catch (IOException e) {
            throw new Fatal(
                    "cannot listen on port " + port + (address.equals(LOOPBACK) ? "" : " of " + address) + " ("
                            + e.getMessage() + "); choose another with --port, or let --port 0 pick one"
                            + (address.equals(LOOPBACK) ? "" : ", and check that --address is this machine's"),
                    e);
        }
    }

    private static int bind(String address, int port, boolean mayBeHeld) throws IOException {
        if (mayBeHeld) {
            PortHold.requireNoListener(address, port);
        }
        try (ServerSocket socket = new ServerSocket()) {
            socket.setOption(StandardSocketOptions.SO_REUSEPORT, mayBeHeld);
            socket.bind(new InetSocketAddress(Interfaces.boundFor(address), port));
            return socket.getLocalPort();
        }
    }
}
