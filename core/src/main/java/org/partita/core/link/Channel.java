package org.partita.core.link;

import com.fasterxml.jackson.databind.JavaType;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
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
    private static final long PING_MILLIS = 2000;
    private static final int MOST_SILENT_PINGS = 7;

    /** As long as the lease, after which a standby has taken over. */
    private static final int MOST_SILENT_PINGS_IN_A_HURRY = 3;

    private static final int MOST_UNSENT_BYTES = 512 << 20;

    private final WebSocketBase socket;
    private final JavaType incoming;
    private final Epoch epoch;
    private final Promise<Void> closed = Promise.promise();
    private int mostSilentPings = MOST_SILENT_PINGS;
    private int silentPings;
    private long unsentBytes;

    public Channel(Vertx vertx, WebSocketBase socket, Class<I> incoming, Epoch epoch) {
        this.socket = socket;
        this.incoming = Json.MAPPER.getTypeFactory().constructParametricType(Frame.class, incoming);
        this.epoch = epoch;
        long timer = vertx.setPeriodic(PING_MILLIS, id -> ping());
        closed.future().onComplete(done -> vertx.cancelTimer(timer));
        socket.pongHandler(pong -> silentPings = 0);
        socket.exceptionHandler(failure -> close());
        socket.closeHandler(none -> closed.tryComplete());
    }

    @Override
    public void onMessage(Consumer<I> handler) {
        socket.binaryMessageHandler(bytes -> {
            silentPings = 0;
            try {
                Frame<I> frame = read(bytes);
                if (!epoch.admits(frame.epoch())) {
                    LOG.warn("Closing a link from epoch {}, which has passed", frame.epoch());
                    close();
                } else if (isOpen()) {
                    handler.accept(frame.message());
                }
            } catch (RuntimeException e) {
                // A new connection starts from the whole truth, so closing is always safe.
                LOG.error("Closing a link whose message could not be handled", e);
                close();
            }
        });
    }

    @Override
    public void onClose(Runnable handler) {
        closed.future().onComplete(done -> handler.run());
    }

    /** Gives a silent peer up sooner, since there is another to turn to. */
    void hurry() {
        mostSilentPings = MOST_SILENT_PINGS_IN_A_HURRY;
    }

    public boolean isOpen() {
        return !closed.future().isComplete();
    }

    @Override
    public void send(O message) {
        if (!isOpen()) {
            return;
        }
        Buffer bytes = Buffer.buffer(Json.bytes(new Frame<>(epoch.current(), message)));
        int size = bytes.length();
        unsentBytes += size;
        socket.writeBinaryMessage(bytes).onComplete(sent -> unsentBytes -= size);
        if (unsentBytes > MOST_UNSENT_BYTES) {
            LOG.warn("Closing a link that is {} bytes behind", unsentBytes);
            close();
        }
    }

    @Override
    public void close() {
        if (closed.tryComplete()) {
            socket.close();
        }
    }

    @SuppressWarnings("unchecked") // The JavaType was built from Class<I>.
    private Frame<I> read(Buffer bytes) {
        return (Frame<I>) Json.read(bytes.getBytes(), incoming);
    }

    /** Counts pings, not time, so that a pause of this process is not blamed on the other. */
    private void ping() {
        if (++silentPings > mostSilentPings) {
            close();
        } else {
            socket.writePing(Buffer.buffer());
        }
    }
}
