package org.partita.core.link;

import io.vertx.core.Future;
import java.util.function.Consumer;

/** The other end of one connection. */
public interface Peer<I, O> {
    /** Sets the handler of the messages that follow. */
    void onMessage(Consumer<I> handler);

    /** Runs once, when either end closes or the other is given up. */
    void onClose(Runnable handler);

    /** Sends a message, or drops it if the connection is closed. */
    void send(O message);

    /** Completes when what has been sent has left this process, or never will. */
    default Future<Void> flushed() {
        return Future.succeededFuture();
    }

    void close();
}
