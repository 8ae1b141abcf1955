package org.partita.client.http;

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
 * Keeps a token from being sent to another user's program that has taken a plain HTTP port on this machine. A local
 * cluster's server either runs as root or serves only its own user, and Linux lists the owner of each socket in
 * /proc/net. Where those lists do not exist, nothing is checked.
 */
final class PortOwnerCheck {
    private final Set<HttpConnection> verified = Collections.newSetFromMap(new WeakHashMap<>());

    /**
     * Returns the reason why nothing may be sent on a connection, if there is one. A connection that passes is not
     * checked again.
     */
    Optional<String> findProblem(HttpConnection connection) {
        SocketAddress server = connection.remoteAddress();
        if (connection.isSsl() || server == null || server.hostAddress() == null || verified.contains(connection)) {
            return Optional.empty();
        }
        try {
            InetSocketAddress address = new InetSocketAddress(server.hostAddress(), server.port());
            for (Path table : TcpSocket.TABLES) {
                if (address.getAddress().isLoopbackAddress() && Files.exists(table)) {
                    Optional<String> untrustedUid = findUntrustedUid(
                            Files.readAllLines(table),
                            address,
                            connection.localAddress().port(),
                            Files.getAttribute(Path.of("/proc/self"), "unix:uid")
                                    .toString());
                    if (untrustedUid.isPresent()) {
                        return Optional.of("port " + server.port() + " is held by uid " + untrustedUid.get()
                                + ", who is neither you nor root, so the token was not sent");
                    }
                }
            }
        } catch (IOException e) {
            return Optional.of(
                    "cannot find out who holds port " + server.port() + ", so the token was not sent (" + e + ")");
        }
        verified.add(connection);
        return Optional.empty();
    }

    /**
     * Returns the uid of another user who listens at the address, or who owns the far end of this connection to it.
     * Both are checked, because a listener can be closed once it has accepted, and until then the far end may be listed
     * as root's.
     */
    static Optional<String> findUntrustedUid(
            List<String> table, InetSocketAddress server, int clientPort, String ownUid) throws IOException {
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
