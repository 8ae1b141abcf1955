package org.partita.commands.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.partita.core.error.FatalException;

/**
 * Exchanges frames with one relay, over any byte stream. Only one thread may pass it received bytes; any thread may
 * send.
 */
public final class RelayLink {
    /** This is enough for the largest checkpoint together with the largest command line. */
    private static final int MAX_FRAME_BYTES = 48 << 20;

    private final Function<Buffer, CompletableFuture<?>> sender;
    private final RecordParser parser = RecordParser.newFixed(FrameType.HEADER_BYTES);
    private final CompletableFuture<StartFrame> startFrame = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Map<Integer, CompletableFuture<Buffer>> pendingRequests = new ConcurrentHashMap<>();
    private final AtomicInteger lastTag = new AtomicInteger();
    private volatile IntConsumer signalHandler = number -> {};

    /** The sender's future completes when the bytes have left this process. */
    public RelayLink(Function<Buffer, CompletableFuture<?>> sender) {
        this.sender = sender;
        parser.handler(this::onHeader);
    }

    /** Throws {@link FatalException} if the bytes do not follow the relay's protocol. */
    public void onBytes(Buffer bytes) {
        parser.handle(bytes);
    }

    /** Records that the relay has disconnected, and fails the pending requests. */
    public void close() {
        closed.complete(true);
        pendingRequests.values().forEach(pending -> pending.completeExceptionally(disconnectedException()));
    }

    public CompletableFuture<StartFrame> startFrame() {
        return startFrame;
    }

    public CompletableFuture<?> closed() {
        return closed;
    }

    /** Ends the command. The relay then closes the link. */
    public CompletableFuture<?> exit(int status) {
        return sendOneWay(FrameType.EXIT, FrameType.number(status));
    }

    public CompletableFuture<?> fail(String line) {
        var unused = sendOneWay(FrameType.STDERR, Buffer.buffer(line + "\n"));
        return exit(1);
    }

    CompletableFuture<?> sendOneWay(FrameType frameType, Buffer payload) {
        return send(frameType.encode(0, payload));
    }

    CompletableFuture<Buffer> request(FrameType frameType, Buffer payload) {
        int tag = lastTag.incrementAndGet();
        CompletableFuture<Buffer> reply = new CompletableFuture<>();
        pendingRequests.put(tag, reply);
        var unused = send(frameType.encode(tag, payload));
        if (closed.isDone()) {
            reply.completeExceptionally(disconnectedException());
        }
        return reply;
    }

    void onSignal(IntConsumer handler) {
        signalHandler = handler;
    }

    static <T> T await(CompletableFuture<T> result) throws IOException {
        try {
            return result.get();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        }
    }

    private CompletableFuture<?> send(Buffer bytes) {
        return closed.isDone() ? CompletableFuture.failedFuture(disconnectedException()) : sender.apply(bytes);
    }

    private void onHeader(Buffer header) {
        int size = header.getInt(5);
        if (size < 0 || size > MAX_FRAME_BYTES) {
            throw new FatalException("the agent got a frame of " + Integer.toUnsignedString(size) + " bytes");
        }
        if (size == 0) {
            onFrame(header, Buffer.buffer());
            return;
        }
        parser.fixedSizeMode(size);
        parser.handler(payload -> {
            parser.fixedSizeMode(FrameType.HEADER_BYTES);
            parser.handler(this::onHeader);
            onFrame(header, payload);
        });
    }

    private void onFrame(Buffer header, Buffer payload) {
        byte code = header.getByte(0);
        CompletableFuture<Buffer> pending = pendingRequests.remove(header.getInt(1));
        if (code == FrameType.START.code && !startFrame.isDone()) {
            startFrame.complete(StartFrame.read(payload.getBytes()));
        } else if (code == FrameType.SIGNAL.code && payload.length() == 1) {
            signalHandler.accept(payload.getByte(0));
        } else if (code == FrameType.PING.code) {
            var unused = sendOneWay(FrameType.PING, payload);
        } else if (code == FrameType.REPLY.code && pending != null) {
            pending.complete(payload);
        } else if (code == FrameType.FAILED.code && pending != null) {
            pending.completeExceptionally(new IOException(payload.toString(UTF_8)));
        } else {
            throw new FatalException("the agent got an unexpected frame of kind " + code);
        }
    }

    private static IOException disconnectedException() {
        return new IOException("the caller has gone");
    }
}
