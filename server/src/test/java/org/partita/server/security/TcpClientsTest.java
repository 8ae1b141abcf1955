package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TcpClientsTest {
    /** The kernel lists a closed socket as root's, so anyone could pass for root by sending a request and hanging up. */
    @Test
    void aClientIsKnownUntilItClosesItsSocket() throws IOException {
        String own = Files.getAttribute(Path.of("/proc/self"), "unix:uid").toString();
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
            try (Socket accepted = listener.accept()) {
                try (client) {
                    assertThat(uidOfClient(accepted)).contains(own);
                    client.shutdownOutput();
                    assertThat(uidOfClient(accepted)).contains(own);
                }
                assertThat(uidOfClient(accepted)).isEmpty();
            }
        }
    }

    private static Optional<String> uidOfClient(Socket accepted) {
        return new TcpClients(Runnable::run)
                .uidOf(accepted.getRemoteSocketAddress(), accepted.getLocalSocketAddress())
                .join();
    }
}
