package org.partita.server.security;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.partita.core.link.TcpSocket;

/** Finds the uid at the client's end of loopback connections. One reading of the kernel's tables serves all that are waiting. */
final class TcpClients {
    /** A reading can skip a socket while others come and go. */
    private static final int MAX_READINGS = 3;

    private record Ends(SocketAddress client, SocketAddress server) {}

    private record Lookup(Ends ends, CompletableFuture<Optional<String>> uid) {}

    private final Queue<Lookup> waiting = new ConcurrentLinkedQueue<>();
    private final Executor thread;

    TcpClients(Executor thread) {
        this.thread = thread;
    }

    /** The answer is empty if no process of this network namespace has that end open. */
    CompletableFuture<Optional<String>> uidOf(SocketAddress client, SocketAddress server) {
        Lookup lookup = new Lookup(new Ends(client, server), new CompletableFuture<>());
        waiting.add(lookup);
        thread.execute(this::answerWaiting);
        return lookup.uid();
    }

    private void answerWaiting() {
        Map<Ends, CompletableFuture<Optional<String>>> sought = new HashMap<>();
        for (Lookup next = waiting.poll(); next != null; next = waiting.poll()) {
            // The addresses can have been used again only if the earlier connection has ended.
            Optional.ofNullable(sought.put(next.ends(), next.uid()))
                    .ifPresent(ended -> ended.complete(Optional.empty()));
        }
        try {
            for (int reading = 0; reading < MAX_READINGS; reading++) {
                for (Path table : TcpSocket.TABLES) {
                    if (!sought.isEmpty() && Files.exists(table)) {
                        answerFrom(table, sought);
                    }
                }
            }
            sought.values().forEach(uid -> uid.complete(Optional.empty()));
        } catch (IOException | RuntimeException e) {
            sought.values().forEach(uid -> uid.completeExceptionally(e));
        }
    }

    private static void answerFrom(Path table, Map<Ends, CompletableFuture<Optional<String>>> sought)
            throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(table)) {
            lines.readLine();
            for (String line = lines.readLine(); line != null && !sought.isEmpty(); line = lines.readLine()) {
                TcpSocket socket = TcpSocket.parse(line);
                if (socket.isOpen()) {
                    Optional.ofNullable(sought.remove(new Ends(socket.local(), socket.remote())))
                            .ifPresent(uid -> uid.complete(Optional.of(socket.uid())));
                }
            }
        }
    }
}
