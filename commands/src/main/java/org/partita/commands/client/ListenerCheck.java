package org.partita.commands.client;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.partita.core.link.TcpSocket;

/**
 * Keeps a secret from another user's program that has taken a plain port of this machine. A local cluster's server is root's, or serves
 * only its own user, and Linux lists the owner of each socket. Where there is no such list, nothing is checked.
 */
final class ListenerCheck {
    private final Set<HttpConnection> passed = Collections.newSetFromMap(new WeakHashMap<>());

    /** Why nothing may be sent on a connection. Each is looked at once. */
    Optional<String> objection(HttpConnection connection) {
        SocketAddress server = connection.remoteAddress();
        if (connection.isSsl() || server == null || server.hostAddress() == null || passed.contains(connection)) {
            return Optional.empty();
        }
        try {
            InetSocketAddress address = new InetSocketAddress(server.hostAddress(), server.port());
            for (Path table : TcpSocket.TABLES) {
                if (address.getAddress().isLoopbackAddress() && Files.exists(table)) {
                    Optional<String> stranger = stranger(
                            Files.readAllLines(table),
                            address,
                            connection.localAddress().port(),
                            Files.getAttribute(Path.of("/proc/self"), "unix:uid")
                                    .toString());
                    if (stranger.isPresent()) {
                        return Optional.of("port " + server.port() + " is held by uid " + stranger.get()
                                + ", who is neither you nor root, so the token was not sent");
                    }
                }
            }
        } catch (IOException e) {
            return Optional.of(
                    "cannot find out who holds port " + server.port() + ", so the token was not sent (" + e + ")");
        }
        passed.add(connection);
        return Optional.empty();
    }

    /**
     * The uid of another user who listens at an address, or has the far end of a connection to it. Both count: a listener can be closed once
     * it has accepted, and until then the far end may be listed as root's.
     */
    static Optional<String> stranger(List<String> table, InetSocketAddress server, int clientPort, String ownUid)
            throws IOException {
        for (String line : table.subList(1, table.size())) {
            TcpSocket socket = TcpSocket.parse(line);
            InetSocketAddress local = socket.local();
            if (local.getPort() == server.getPort()
                    && (local.getAddress().isAnyLocalAddress() || local.equals(server))
                    && (socket.isListening() || socket.remote().getPort() == clientPort)
                    && !List.of("0", ownUid).contains(socket.uid())) {
                return Optional.of(socket.uid());
            }
        }
        return Optional.empty();
    }
}
