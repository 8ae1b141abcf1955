package org.partita.local;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardSocketOptions;
import org.partita.core.error.FatalException;
import org.partita.core.link.PortGuard;
import org.partita.server.os.ListenAddresses;

/** Checks and picks TCP ports on this machine. */
final class LocalPorts {
    static final String LOOPBACK = "127.0.0.1";

    private LocalPorts() {}

    static boolean isFree(int port) {
        try {
            return bind(LOOPBACK, port, false) == port;
        } catch (IOException e) {
            return false;
        }
    }

    static int anyFree() {
        return requireFree(LOOPBACK, 0);
    }

    /** Fails unless the port can be bound now, and returns its number. */
    static int requireFree(String address, int port) {
        return requireFree(address, port, false);
    }

    /** With mayBeGuarded, a port counts as free if this user's daemons only {@linkplain PortGuard keep it bound}. */
    static int requireFree(String address, int port, boolean mayBeGuarded) {
        try {
            return bind(address, port, mayBeGuarded);
        } catch (IOException e) {
            throw new FatalException(
                    "cannot listen on port " + port + (address.equals(LOOPBACK) ? "" : " of " + address) + " ("
                            + e.getMessage() + "); choose another with --port, or let --port 0 pick one"
                            + (address.equals(LOOPBACK) ? "" : ", and check that --address is this machine's"),
                    e);
        }
    }

    private static int bind(String address, int port, boolean mayBeGuarded) throws IOException {
        if (mayBeGuarded) {
            PortGuard.requireNoListener(address, port);
        }
        try (ServerSocket socket = new ServerSocket()) {
            socket.setOption(StandardSocketOptions.SO_REUSEPORT, mayBeGuarded);
            socket.bind(new InetSocketAddress(ListenAddresses.bindAddressFor(address), port));
            return socket.getLocalPort();
        }
    }
}
