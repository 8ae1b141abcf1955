package org.partita.core.link;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.partita.core.json.Json;
import org.partita.core.wire.LinkFrame;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One end of an open WebSocket link, which carries typed messages in order. It closes the link after a heartbeat
 * timeout, or when the peer falls too far behind in reading. Use it only on its socket's event loop.
 */
public final class MessageChannel<I, O> implements LinkPeer<I, O> {
    /** Large enough for the largest launch and the largest slice of a snapshot. */
    public static final int MAX_MESSAGE_BYTES = 128 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(MessageChannel.class);
    private static final long HEARTBEAT_MILLIS = 2000;
    private static final int MAX_MISSED_HEARTBEATS = 7;

    /** This timeout is as long as the server's lease, after which a standby has taken over. */
    private static final int MAX_MISSED_HEARTBEATS_WITH_FAILOVER = 3;

    private static final int MAX_BATCH_BYTES = 32 << 10;
    private static final int MAX_BYTES_IN_FLIGHT = 1 << 20;
    private static final int MAX_QUEUED_MESSAGES = 200_000;

    private final WebSocketBase socket;
    private final Context loop;
    private final ObjectReader incoming;
    private final EpochFence epochFence;
    private final Promise<Void> closed = Promise.promise();

    /**
     * Queued messages are serialised only as fast as the peer reads. This backpressure keeps a large snapshot from
     * filling memory or blocking the event loop.
     */
    private final Deque<LinkFrame<O>> sendQueue = new ArrayDeque<>();

    private int maxMissedHeartbeats = MAX_MISSED_HEARTBEATS;
    private Consumer<I> handler = message -> {};
    private int missedHeartbeats;
    private long bytesInFlight;
    private boolean isWriteScheduled;
    private boolean isReceivingMessage;
    private Promise<Void> drained = Promise.promise();

    public MessageChannel(Vertx vertx, WebSocketBase socket, Class<I> incoming, EpochFence epochFence) {
        this.socket = socket;
        loop = vertx.getOrCreateContext();
        this.incoming =
                Json.MAPPER.readerFor(Json.MAPPER.getTypeFactory().constructParametricType(LinkFrame.class, incoming));
        this.epochFence = epochFence;
        drained.complete();
        long timer = vertx.setPeriodic(HEARTBEAT_MILLIS, id -> checkHeartbeat());
        closed.future().onComplete(done -> {
            vertx.cancelTimer(timer);
            sendQueue.clear();
            drained.tryComplete();
        });
        socket.frameHandler(frame -> {
            missedHeartbeats = 0;
            isReceivingMessage = !frame.isFinal();
        });
        socket.exceptionHandler(failure -> close());
        socket.closeHandler(none -> closed.tryComplete());
    }

    @Override
    public void onMessage(Consumer<I> handler) {
        this.handler = handler;
        socket.binaryMessageHandler(this::receive);
    }

    private void receive(Buffer bytes) {
        try (MappingIterator<LinkFrame<I>> frames = incoming.readValues(bytes.getBytes())) {
            while (isOpen() && frames.hasNextValue()) {
                LinkFrame<I> frame = frames.nextValue();
                if (epochFence.accepts(frame.epoch())) {
                    handler.accept(frame.message());
                } else {
                    LOG.warn("Closing a link from epoch {}, which has passed", frame.epoch());
                    close();
                }
            }
        } catch (IOException | RuntimeException e) {
            // Closing is always safe, because a new connection resynchronises the full state.
            LOG.error("Closing a link whose message could not be handled", e);
            close();
        }
    }

    @Override
    public void onClose(Runnable handler) {
        closed.future().onComplete(done -> handler.run());
    }

    /** Shortens the heartbeat timeout, for when there is another server to fail over to. */
    void useFailoverTimeout() {
        maxMissedHeartbeats = MAX_MISSED_HEARTBEATS_WITH_FAILOVER;
    }

    public boolean isOpen() {
        return !closed.future().isComplete();
    }

    @Override
    public void send(O message) {
        if (!isOpen()) {
            return;
        }
        if (drained.future().isComplete()) {
            drained = Promise.promise();
        }
        sendQueue.add(new LinkFrame<>(epochFence.current(), message));
        if (sendQueue.size() > MAX_QUEUED_MESSAGES) {
            LOG.warn("Closing a link that is {} messages behind", MAX_QUEUED_MESSAGES);
            close();
        }
        scheduleWrite();
    }

    /** Defers the write, so that messages sent in one turn of the event loop go out as a batch. */
    private void scheduleWrite() {
        if (!isWriteScheduled && !sendQueue.isEmpty()) {
            isWriteScheduled = true;
            loop.runOnContext(turnIsOver -> {
                isWriteScheduled = false;
                write();
            });
        }
    }

    private void write() {
        long availableBytes = MAX_BYTES_IN_FLIGHT - bytesInFlight;
        while (availableBytes > 0 && !sendQueue.isEmpty()) {
            Buffer bytes = Buffer.buffer(Json.bytes(sendQueue.remove()));
            while (bytes.length() < MAX_BATCH_BYTES && !sendQueue.isEmpty()) {
                bytes.appendBytes(Json.bytes(sendQueue.remove()));
            }
            int size = bytes.length();
            availableBytes -= size;
            bytesInFlight += size;
            socket.writeBinaryMessage(bytes).onComplete(sent -> {
                bytesInFlight -= size;
                scheduleWrite();
                if (bytesInFlight == 0 && sendQueue.isEmpty()) {
                    drained.tryComplete();
                }
            });
        }
    }

    @Override
    public Future<Void> flushed() {
        return drained.future();
    }

    @Override
    public void close() {
        write();
        if (closed.tryComplete()) {
            socket.close();
        }
    }

    /**
     * Closes the link after too many missed heartbeats, and otherwise pings a silent peer. It counts timer ticks and
     * not elapsed time, so that a pause of this process does not time out the peer.
     */
    private void checkHeartbeat() {
        if (++missedHeartbeats > maxMissedHeartbeats) {
            close();
        } else if (missedHeartbeats > 1 || isReceivingMessage) {
            // Also ping while a long message arrives: the peer's own pings are queued behind it, so the peer would
            // otherwise hear nothing and time out.
            socket.writePing(Buffer.buffer());
        }
    }
}
