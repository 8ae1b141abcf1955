package org.partita.mom;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** A loopback port whose backlog is full, so that Linux drops new connections without an answer, as a broken network does. */
final class SilentPort implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final List<Socket> backlog = new ArrayList<>();

    SilentPort() throws IOException {
        try {
            while (true) {
                Socket next = new Socket();
                backlog.add(next);
                next.connect(listener.getLocalSocketAddress(), 500);
            }
        } catch (SocketTimeoutException full) {
            // Every later connection times out too.
        }
    }

    URI url() {
        return URI.create("https://127.0.0.1:" + listener.getLocalPort());
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : backlog) {
            socket.close();
        }
        listener.close();
    }
}
