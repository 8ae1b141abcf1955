package org.partita.core.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.partita.core.error.FatalException;

/** A Unix socket in a home. Only the home's owner can listen on it, whereas any user can take a free TCP port. */
public record LocalSocket(Path file) {
    /** The kernel allows 107 bytes for a Unix socket's path, and the JDK one fewer. */
    private static final int MAX_PATH_BYTES = 106;

    /** Returns by how many bytes the path is too long for a socket; 0 if it fits. */
    public int excessPathBytes() {
        return Math.max(0, file.toString().getBytes(UTF_8).length - MAX_PATH_BYTES);
    }

    /** Connects and hangs up, and returns the system's reason if nothing listens. */
    public Optional<String> whyUnreachable() {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            // A blocking connect would hang on a listener that is frozen.
            probe.configureBlocking(false);
            probe.connect(UnixDomainSocketAddress.of(file));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    public SocketAddress address() {
        return SocketAddress.domainSocketAddress(file.toString());
    }

    /**
     * Listens on the socket, replacing any that a dead daemon left, and lets any user connect. The caller must hold
     * that daemon's lock.
     */
    public Future<?> listen(Function<SocketAddress, Future<?>> listener) {
        return Future.succeededFuture()
                .compose(none -> attempt(() -> Files.deleteIfExists(file)))
                .compose(gone -> listener.apply(address()))
                .compose(listening -> attempt(
                        () -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"))))
                .recover(failure -> Future.failedFuture(
                        new FatalException("cannot listen on " + file + ": " + failure.getMessage(), failure)));
    }

    private static <T> Future<T> attempt(Callable<T> action) {
        try {
            return Future.succeededFuture(action.call());
        } catch (Exception e) {
            return Future.failedFuture(e);
        }
    }
}
