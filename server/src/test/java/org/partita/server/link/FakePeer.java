package org.partita.server.link;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.partita.core.link.LinkPeer;

/** A link whose far end, a mom or a scheduler, is played by the test. */
final class FakePeer<I, O> implements LinkPeer<I, O> {
    private final List<O> sent = new ArrayList<>();
    private Consumer<I> handler = message -> {};
    private Runnable onClose = () -> {};
    boolean closed;
    Future<Void> flushed = Future.succeededFuture();

    void sendToServer(I message) {
        handler.accept(message);
    }

    /** Discards the oldest message, if it is of this type. */
    void skipIfNext(Class<?> type) {
        if (!sent.isEmpty() && type.isInstance(sent.get(0))) {
            sent.remove(0);
        }
    }

    /** Returns what the server has sent since the last call. */
    List<O> drainSent() {
        List<O> messages = List.copyOf(sent);
        sent.clear();
        return messages;
    }

    @Override
    public void onMessage(Consumer<I> next) {
        handler = next;
    }

    @Override
    public void onClose(Runnable next) {
        onClose = next;
    }

    @Override
    public void send(O message) {
        if (!closed) {
            sent.add(message);
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            onClose.run();
        }
    }

    @Override
    public Future<Void> flushed() {
        return flushed;
    }
}
