package org.partita.core.link;

import io.vertx.core.Future;
import java.util.function.Consumer;

/** The other end of one connection. */
public interface LinkPeer<I, O> {
    /** Sets the handler of the messages that follow. */
    void onMessage(Consumer<I> handler);

    /** Sets a handler that runs once, when either end closes the connection or the peer times out. */
    void onClose(Runnable handler);

    /** Sends a message, or drops it if the connection is closed. */
    void send(O message);

    /** Completes when all messages sent so far have either left this process or been dropped. */
    default Future<Void> flushed() {
        return Future.succeededFuture();
    }

    void close();
}
