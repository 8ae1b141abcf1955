package org.partita.tests.ensemble;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import org.partita.core.json.Json;
import org.partita.core.link.Epoch;
import org.partita.core.link.Peer;

/**
 * One connection in memory. Messages go as JSON, in order and with their epochs, and arrive only when the test lets
 * them. Each end closes by itself.
 */
final class Wire<U, D> {
    private final Lane<U> up;
    private final Lane<D> down;
    private Runnable onClose = () -> {};
    private boolean frozen;

    private record Sent(long epoch, String json) {}

    /** The way to one end. */
    private static final class Lane<M> {
        final Class<M> type;
        final Deque<Sent> onTheWay = new ArrayDeque<>();
        Consumer<M> receiver = message -> {};
        Epoch epoch;
        boolean open = true;

        Lane(Class<M> type) {
            this.type = type;
        }

        void take(M message, Lane<?> sender) {
            if (open && sender.open) {
                onTheWay.add(new Sent(sender.epoch.current(), Json.text(message)));
            }
        }

        boolean deliver(Runnable close) {
            Sent sent = onTheWay.poll();
            if (sent != null && epoch.admits(sent.epoch())) {
                receiver.accept(Json.read(sent.json(), type));
            } else if (sent != null) {
                close.run();
            }
            return sent != null;
        }

        void close() {
            open = false;
            onTheWay.clear();
        }
    }

    Wire(Class<U> upType, Class<D> downType, Consumer<D> daemon, Epoch daemonEpoch) {
        up = new Lane<>(upType);
        down = new Lane<>(downType);
        down.receiver = daemon;
        down.epoch = daemonEpoch;
    }

    Peer<U, D> serverEnd(Epoch epoch) {
        up.epoch = epoch;
        return new Peer<>() {
            @Override
            public void onMessage(Consumer<U> handler) {
                up.receiver = handler;
            }

            @Override
            public void onClose(Runnable handler) {
                onClose = handler;
            }

            @Override
            public void send(D message) {
                down.take(message, up);
            }

            @Override
            public void close() {
                cut();
            }
        };
    }

    void sendUp(U message) {
        up.take(message, down);
    }

    /** Returns whether there was one. */
    boolean deliverUp() {
        return !frozen && up.deliver(this::cut);
    }

    boolean deliverDown() {
        return !frozen && down.deliver(this::hangUp);
    }

    /** The next message in one direction will arrive twice. */
    void repeatNext(boolean upwards) {
        Deque<Sent> messages = (upwards ? up : down).onTheWay;
        Optional.ofNullable(messages.peek()).ifPresent(messages::addFirst);
    }

    void loseNext(boolean upwards) {
        (upwards ? up : down).onTheWay.poll();
    }

    /** Loses what is on its way and stays open, as only a bug could. */
    void lose() {
        up.onTheWay.clear();
        down.onTheWay.clear();
    }

    /** While it is frozen, it stays open and nothing arrives. */
    void freeze(boolean frozen) {
        this.frozen = frozen;
    }

    /** As the daemon sees it. */
    boolean isOpen() {
        return down.open;
    }

    boolean isOpenAtTheServer() {
        return up.open;
    }

    /** The daemon gives it up. The server has yet to notice, and may still get what is on its way. */
    void hangUp() {
        down.close();
    }

    /** The server has died, so none of its code runs. */
    void sever() {
        hangUp();
        up.close();
    }

    /** What is on its way is lost. */
    void cut() {
        hangUp();
        if (up.open) {
            up.close();
            onClose.run();
        }
    }
}
