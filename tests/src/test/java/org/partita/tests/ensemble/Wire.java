package org.partita.tests.ensemble;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.partita.core.json.Json;
import org.partita.core.link.Peer;

/** One connection in memory. Messages go as JSON and in order, and arrive only when the test lets them. */
final class Wire<U, D> {
    private final Class<U> upType;
    private final Class<D> downType;
    private final Consumer<D> daemon;
    private final Deque<byte[]> up = new ArrayDeque<>();
    private final Deque<byte[]> down = new ArrayDeque<>();
    private Consumer<U> server = message -> {};
    private Runnable onClose = () -> {};
    private boolean open = true;
    private boolean frozen;

    Wire(Class<U> upType, Class<D> downType, Consumer<D> daemon) {
        this.upType = upType;
        this.downType = downType;
        this.daemon = daemon;
    }

    Peer<U, D> serverEnd() {
        return new Peer<>() {
            @Override
            public void onMessage(Consumer<U> handler) {
                server = handler;
            }

            @Override
            public void onClose(Runnable handler) {
                onClose = handler;
            }

            @Override
            public void send(D message) {
                if (open) {
                    down.add(Json.bytes(message));
                }
            }

            @Override
            public void close() {
                cut();
            }
        };
    }

    void sendUp(U message) {
        if (open) {
            up.add(Json.bytes(message));
        }
    }

    /** Returns whether there was one. */
    boolean deliverUp() {
        if (frozen || up.isEmpty()) {
            return false;
        }
        server.accept(Json.read(up.remove(), upType));
        return true;
    }

    boolean deliverDown() {
        if (frozen || down.isEmpty()) {
            return false;
        }
        daemon.accept(Json.read(down.remove(), downType));
        return true;
    }

    /** Loses what is on its way and stays open, as only a bug could. */
    void lose() {
        up.clear();
        down.clear();
    }

    /** While it is frozen, it stays open and nothing arrives. */
    void freeze(boolean frozen) {
        this.frozen = frozen;
    }

    boolean isOpen() {
        return open;
    }

    /** What is on its way is lost. */
    void cut() {
        if (open) {
            open = false;
            up.clear();
            down.clear();
            onClose.run();
        }
    }
}
