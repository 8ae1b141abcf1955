package org.partita.commands.client;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.partita.commands.invocation.ChunkedInput;

/** An answer's body as a blocking stream. The event loop reads only a little ahead of the reader. */
final class Body extends ChunkedInput {
    static final String TIMED_OUT = "Connection timed out";
    private static final int CHUNKS_A_FETCH = 32;
    private static final Buffer END = Buffer.buffer();
    private static final Buffer BROKEN = Buffer.buffer();
    private static final Buffer FROZEN = Buffer.buffer();

    private final Context loop;
    private final HttpClientResponse response;
    private final Request request;
    private final Watchdog watchdog;
    /** Bounded by what has been fetched. */
    private final BlockingQueue<Buffer> arrived = new LinkedBlockingQueue<>();

    private volatile boolean over;
    private long taken;

    private Body(Context loop, HttpClientResponse response, Request request, Watchdog watchdog) {
        this.loop = loop;
        this.response = response;
        this.request = request;
        this.watchdog = watchdog;
    }

    static Body of(Context loop, HttpClientResponse response, Request request, Watchdog watchdog) {
        Body body = new Body(loop, response, request, watchdog);
        response.pause()
                .handler(chunk -> {
                    if (chunk.length() > 0) {
                        body.arrived.add(chunk);
                    } else {
                        response.fetch(1);
                    }
                })
                .endHandler(none -> body.finish(END))
                .exceptionHandler(failure -> body.finish(BROKEN))
                .fetch(2 * CHUNKS_A_FETCH);
        return body;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The markers are empty.
    protected byte[] nextChunk() throws InterruptedIOException {
        Buffer chunk = arrived.isEmpty() ? awaitChunk() : arrived.remove();
        if (chunk == FROZEN || chunk == BROKEN) {
            throw Unreachable.afterSending(chunk == FROZEN ? TIMED_OUT : "Connection was closed");
        }
        if (++taken % CHUNKS_A_FETCH == 0) {
            whileOpen(() -> response.fetch(CHUNKS_A_FETCH));
        }
        return chunk.getBytes();
    }

    @Override
    public void close() {
        whileOpen(() -> response.request().reset());
    }

    private Buffer awaitChunk() throws InterruptedIOException {
        CompletableFuture<Boolean> waiting = new CompletableFuture<>();
        var unused = waiting.exceptionally(failure -> arrived.add(FROZEN));
        watchdog.watch(request, waiting);
        try {
            return requireNonNullElse(arrived.poll(request.patience().toMillis(), TimeUnit.MILLISECONDS), FROZEN);
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            waiting.complete(true);
        }
    }

    private void finish(Buffer marker) {
        over = true;
        arrived.add(marker);
    }

    private void whileOpen(Runnable action) {
        loop.runOnContext(none -> {
            if (!over) {
                action.run();
            }
        });
    }
}
