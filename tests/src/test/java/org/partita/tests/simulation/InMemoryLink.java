package org.partita.tests.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import org.partita.core.json.Json;
import org.partita.core.link.EpochFence;
import org.partita.core.link.LinkPeer;

/**
 * An in-memory connection between a daemon and the server. Messages are sent as JSON, in order and with their epochs,
 * and arrive only when the test delivers them. Each end closes independently.
 */
public final class InMemoryLink<U, D> {
    private final Direction<U> toServer;
    private final Direction<D> toDaemon;
    private Runnable onClose = () -> {};
    private boolean frozen;

    private record SentMessage(long epoch, String json) {}

    /** One direction of the connection. */
    private static final class Direction<M> {
        final Class<M> type;
        final Deque<SentMessage> inFlight = new ArrayDeque<>();
        Consumer<M> receiver = message -> {};
        EpochFence epochFence;
        boolean open = true;

        Direction(Class<M> type) {
            this.type = type;
        }

        void enqueue(M message, Direction<?> sender) {
            if (open && sender.open) {
                inFlight.add(new SentMessage(sender.epochFence.current(), Json.text(message)));
            }
        }

        boolean deliver(Runnable close) {
            SentMessage sentMessage = inFlight.poll();
            if (sentMessage != null && epochFence.accepts(sentMessage.epoch())) {
                receiver.accept(Json.read(sentMessage.json(), type));
            } else if (sentMessage != null) {
                close.run();
            }
            return sentMessage != null;
        }

        void close() {
            open = false;
            inFlight.clear();
        }
    }

    InMemoryLink(Class<U> upType, Class<D> downType, Consumer<D> daemon, EpochFence daemonEpoch) {
        toServer = new Direction<>(upType);
        toDaemon = new Direction<>(downType);
        toDaemon.receiver = daemon;
        toDaemon.epochFence = daemonEpoch;
    }

    LinkPeer<U, D> serverEnd(EpochFence epochFence) {
        toServer.epochFence = epochFence;
        return new LinkPeer<>() {
            @Override
            public void onMessage(Consumer<U> handler) {
                toServer.receiver = handler;
            }

            @Override
            public void onClose(Runnable handler) {
                onClose = handler;
            }

            @Override
            public void send(D message) {
                toDaemon.enqueue(message, toServer);
            }

            @Override
            public void close() {
                disconnect();
            }
        };
    }

    public void sendToServer(U message) {
        toServer.enqueue(message, toDaemon);
    }

    /** Delivers the next message to the server, and returns whether there was one. */
    public boolean deliverToServer() {
        return !frozen && toServer.deliver(this::disconnect);
    }

    public boolean deliverToDaemon() {
        return !frozen && toDaemon.deliver(this::closeDaemonEnd);
    }

    /** Makes the next message in one direction arrive twice. */
    void duplicateNext(boolean towardsServer) {
        Deque<SentMessage> messages = (towardsServer ? toServer : toDaemon).inFlight;
        Optional.ofNullable(messages.peek()).ifPresent(messages::addFirst);
    }

    void dropNext(boolean towardsServer) {
        (towardsServer ? toServer : toDaemon).inFlight.poll();
    }

    /** Drops the messages in flight but stays open, which in production only a bug could cause. */
    public void dropAll() {
        toServer.inFlight.clear();
        toDaemon.inFlight.clear();
    }

    /** A frozen link stays open but delivers nothing. */
    public void setFrozen(boolean frozen) {
        this.frozen = frozen;
    }

    /** Returns whether the daemon's end is open. */
    public boolean isOpen() {
        return toDaemon.open;
    }

    boolean isOpenAtTheServer() {
        return toServer.open;
    }

    /** Closes the daemon's end. The server does not notice yet, and may still receive the messages in flight. */
    void closeDaemonEnd() {
        toDaemon.close();
    }

    /** Closes both ends without running the server's close handler, as when the server has crashed. */
    void closeByServerCrash() {
        closeDaemonEnd();
        toServer.close();
    }

    /** Closes both ends and tells the server. The messages in flight are lost. */
    public void disconnect() {
        closeDaemonEnd();
        if (toServer.open) {
            toServer.close();
            onClose.run();
        }
    }
}
