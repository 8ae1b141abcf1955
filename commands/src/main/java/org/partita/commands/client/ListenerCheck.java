package org.partita.commands.client;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps a secret from another user's program that has taken a plain port of this machine. A local cluster's server is root's, or serves
 * only its own user, and Linux lists the owner of each socket. Where there is no such list, nothing is checked.
 */
final class ListenerCheck {
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));
    private static final String LISTENING = "0A";

    private final Set<HttpConnection> passed = Collections.newSetFromMap(new WeakHashMap<>());

    /** Why nothing may be sent on a connection. Each is looked at once. */
    Optional<String> objection(HttpConnection connection) {
        SocketAddress server = connection.remoteAddress();
        if (connection.isSsl() || server == null || server.hostAddress() == null || passed.contains(connection)) {
            return Optional.empty();
        }
        try {
            InetSocketAddress address = new InetSocketAddress(server.hostAddress(), server.port());
            for (Path table : TABLES) {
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
            String[] fields = line.strip().split("\\s+", -1);
            InetSocketAddress local = address(fields[1]);
            if (local.getPort() == server.getPort()
                    && (local.getAddress().isAnyLocalAddress() || local.equals(server))
                    && (fields[3].equals(LISTENING) || address(fields[2]).getPort() == clientPort)
                    && !List.of("0", ownUid).contains(fields[7])) {
                return Optional.of(fields[7]);
            }
        }
        return Optional.empty();
    }

    /** The kernel prints each four bytes of an address as a number in the machine's order. */
    private static InetSocketAddress address(String hex) throws IOException {
        int colon = hex.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int from = 0; from < colon; from += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, from, from + 8));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(bytes.array()), HexFormat.fromHexDigits(hex, colon + 1, hex.length()));
    }
}
