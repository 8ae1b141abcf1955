package org.partita.server.link;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.partita.core.link.Peer;

/** The daemon's end of a link, in a test's hands. */
final class FakePeer<I, O> implements Peer<I, O> {
    private final List<O> heard = new ArrayList<>();
    private Consumer<I> handler = message -> {};
    private Runnable onClose = () -> {};
    boolean closed;
    Future<Void> flushed = Future.succeededFuture();

    void say(I message) {
        handler.accept(message);
    }

    /** Takes the oldest message, if it is of this type. */
    void skip(Class<?> type) {
        if (!heard.isEmpty() && type.isInstance(heard.get(0))) {
            heard.remove(0);
        }
    }

    /** What the server has sent since the last call. */
    List<O> take() {
        List<O> messages = List.copyOf(heard);
        heard.clear();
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
            heard.add(message);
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
