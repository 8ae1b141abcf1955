package org.partita.core.link;

import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.partita.core.error.FatalException;

/** A Unix socket in a home. Only the home's owner can listen on it, whereas any user can take a free TCP port. */
public record LocalSocket(Path file) {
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
