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
import org.partita.core.error.Fatal;

/** Frames to and from one relay, over any stream of bytes. One thread feeds it; any may send. */
public final class RelayLink {
    /** Fits the largest checkpoint beside the largest command line. */
    private static final int LARGEST_FRAME_BYTES = 48 << 20;

    private final Function<Buffer, CompletableFuture<?>> sender;
    private final RecordParser parser = RecordParser.newFixed(Frame.HEADER_BYTES);
    private final CompletableFuture<Start> start = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Map<Integer, CompletableFuture<Buffer>> questions = new ConcurrentHashMap<>();
    private final AtomicInteger lastTag = new AtomicInteger();
    private volatile IntConsumer signals = number -> {};

    /** The sender's result completes when the bytes have left this process. */
    public RelayLink(Function<Buffer, CompletableFuture<?>> sender) {
        this.sender = sender;
        parser.handler(this::header);
    }

    /** Throws Fatal if the bytes are not a relay's. */
    public void received(Buffer bytes) {
        parser.handle(bytes);
    }

    /** Says that the relay has gone. */
    public void close() {
        closed.complete(true);
        questions.values().forEach(question -> question.completeExceptionally(gone()));
    }

    public CompletableFuture<Start> start() {
        return start;
    }

    public CompletableFuture<?> closed() {
        return closed;
    }

    /** Ends the command. The relay then closes the link. */
    public CompletableFuture<?> exit(int status) {
        return tell(Frame.EXIT, Frame.number(status));
    }

    public CompletableFuture<?> fail(String line) {
        var unused = tell(Frame.STDERR, Buffer.buffer(line + "\n"));
        return exit(1);
    }

    CompletableFuture<?> tell(Frame frame, Buffer payload) {
        return send(frame.with(0, payload));
    }

    CompletableFuture<Buffer> ask(Frame frame, Buffer payload) {
        int tag = lastTag.incrementAndGet();
        CompletableFuture<Buffer> reply = new CompletableFuture<>();
        questions.put(tag, reply);
        var unused = send(frame.with(tag, payload));
        if (closed.isDone()) {
            reply.completeExceptionally(gone());
        }
        return reply;
    }

    void onSignal(IntConsumer handler) {
        signals = handler;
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
        return closed.isDone() ? CompletableFuture.failedFuture(gone()) : sender.apply(bytes);
    }

    private void header(Buffer header) {
        int size = header.getInt(5);
        if (size < 0 || size > LARGEST_FRAME_BYTES) {
            throw new Fatal("the agent got a frame of " + Integer.toUnsignedString(size) + " bytes");
        }
        if (size == 0) {
            frame(header, Buffer.buffer());
            return;
        }
        parser.fixedSizeMode(size);
        parser.handler(payload -> {
            parser.fixedSizeMode(Frame.HEADER_BYTES);
            parser.handler(this::header);
            frame(header, payload);
        });
    }

    private void frame(Buffer header, Buffer payload) {
        byte code = header.getByte(0);
        CompletableFuture<Buffer> question = questions.remove(header.getInt(1));
        if (code == Frame.START.code && !start.isDone()) {
            start.complete(Start.read(payload.getBytes()));
        } else if (code == Frame.SIGNAL.code && payload.length() == 1) {
            signals.accept(payload.getByte(0));
        } else if (code == Frame.PING.code) {
            var unused = tell(Frame.PING, payload);
        } else if (code == Frame.REPLY.code && question != null) {
            question.complete(payload);
        } else if (code == Frame.FAILED.code && question != null) {
            question.completeExceptionally(new IOException(payload.toString(UTF_8)));
        } else {
            throw new Fatal("the agent got an unexpected frame of kind " + code);
        }
    }

    private static IOException gone() {
        return new IOException("the caller has gone");
    }
}
