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
import org.partita.core.wire.Frame;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One end of an open link: typed messages in order, and a close when the other end falls silent or far behind. It
 * belongs to its socket's event loop.
 */
public final class Channel<I, O> implements Peer<I, O> {
    /** Fits the largest launch and the largest slice of a snapshot. */
    public static final int LARGEST_MESSAGE_BYTES = 128 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Channel.class);
    private static final long ROUND_MILLIS = 2000;
    private static final int MOST_SILENT_ROUNDS = 7;

    /** As long as the lease, after which a standby has taken over. */
    private static final int MOST_SILENT_ROUNDS_IN_A_HURRY = 3;

    private static final int MOST_GATHERED_BYTES = 32 << 10;
    private static final int MOST_BYTES_UNDER_WAY = 1 << 20;
    private static final int MOST_WAITING = 200_000;

    private final WebSocketBase socket;
    private final Context loop;
    private final ObjectReader incoming;
    private final Epoch epoch;
    private final Promise<Void> closed = Promise.promise();

    /** These become bytes only as fast as the peer reads, so a large snapshot neither fills memory nor holds up the loop. */
    private final Deque<Frame<O>> waiting = new ArrayDeque<>();

    private int mostSilentRounds = MOST_SILENT_ROUNDS;
    private Consumer<I> handler = message -> {};
    private int silentRounds;
    private long bytesUnderWay;
    private boolean isWriteDue;
    private boolean isAmidMessage;
    private Promise<Void> drained = Promise.promise();

    public Channel(Vertx vertx, WebSocketBase socket, Class<I> incoming, Epoch epoch) {
        this.socket = socket;
        loop = vertx.getOrCreateContext();
        this.incoming =
                Json.MAPPER.readerFor(Json.MAPPER.getTypeFactory().constructParametricType(Frame.class, incoming));
        this.epoch = epoch;
        drained.complete();
        long timer = vertx.setPeriodic(ROUND_MILLIS, id -> ping());
        closed.future().onComplete(done -> {
            vertx.cancelTimer(timer);
            waiting.clear();
            drained.tryComplete();
        });
        socket.frameHandler(frame -> {
            silentRounds = 0;
            isAmidMessage = !frame.isFinal();
        });
        socket.exceptionHandler(failure -> close());
        socket.closeHandler(none -> closed.tryComplete());
    }

    @Override
    public void onMessage(Consumer<I> handler) {
        this.handler = handler;
        socket.binaryMessageHandler(this::received);
    }

    private void received(Buffer bytes) {
        try (MappingIterator<Frame<I>> frames = incoming.readValues(bytes.getBytes())) {
            while (isOpen() && frames.hasNextValue()) {
                Frame<I> frame = frames.nextValue();
                if (epoch.admits(frame.epoch())) {
                    handler.accept(frame.message());
                } else {
                    LOG.warn("Closing a link from epoch {}, which has passed", frame.epoch());
                    close();
                }
            }
        } catch (IOException | RuntimeException e) {
            // A new connection starts from the whole truth, so closing is always safe.
            LOG.error("Closing a link whose message could not be handled", e);
            close();
        }
    }

    @Override
    public void onClose(Runnable handler) {
        closed.future().onComplete(done -> handler.run());
    }

    /** Gives a silent peer up sooner, since there is another to turn to. */
    void hurry() {
        mostSilentRounds = MOST_SILENT_ROUNDS_IN_A_HURRY;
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
        waiting.add(new Frame<>(epoch.current(), message));
        if (waiting.size() > MOST_WAITING) {
            LOG.warn("Closing a link that is {} messages behind", MOST_WAITING);
            close();
        }
        writeSoon();
    }

    /** What is sent in one turn of the event loop goes together. */
    private void writeSoon() {
        if (!isWriteDue && !waiting.isEmpty()) {
            isWriteDue = true;
            loop.runOnContext(turnIsOver -> {
                isWriteDue = false;
                write();
            });
        }
    }

    private void write() {
        long room = MOST_BYTES_UNDER_WAY - bytesUnderWay;
        while (room > 0 && !waiting.isEmpty()) {
            Buffer bytes = Buffer.buffer(Json.bytes(waiting.remove()));
            while (bytes.length() < MOST_GATHERED_BYTES && !waiting.isEmpty()) {
                bytes.appendBytes(Json.bytes(waiting.remove()));
            }
            int size = bytes.length();
            room -= size;
            bytesUnderWay += size;
            socket.writeBinaryMessage(bytes).onComplete(sent -> {
                bytesUnderWay -= size;
                writeSoon();
                if (bytesUnderWay == 0 && waiting.isEmpty()) {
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

    /** Counts rounds, not time, so that a pause of this process is not blamed on the other. A peer that was just heard needs no ping. */
    private void ping() {
        if (++silentRounds > mostSilentRounds) {
            close();
        } else if (silentRounds > 1 || isAmidMessage) {
            // The peer's own pings wait behind a long message, so it would hear nothing.
            socket.writePing(Buffer.buffer());
        }
    }
}
