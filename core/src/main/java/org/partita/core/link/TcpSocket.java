package org.partita.core.link;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/**
 * A line of Linux's tables of TCP sockets.
 *
 * @param isOpen whether a process has it. One that was closed, or has yet to be accepted, may be listed as root's whoever owns it.
 */
public record TcpSocket(
        InetSocketAddress local, InetSocketAddress remote, boolean isListening, String uid, boolean isOpen) {
    /** The first line of each is a heading. An IPv6 socket with an IPv4 peer is in the second. */
    public static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));

    private static final String LISTENING = "0A";

    public static TcpSocket parse(String line) throws IOException {
        String[] fields = line.strip().split("\\s+", -1);
        return new TcpSocket(
                address(fields[1]), address(fields[2]), fields[3].equals(LISTENING), fields[7], !fields[9].equals("0"));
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
