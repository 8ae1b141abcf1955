package org.partita.client.http;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A response body as a blocking stream. For back-pressure, the event loop reads only a little ahead of the reader. */
final class StreamingBody extends ChunkedInputStream {
    static final String TIMED_OUT = "Connection timed out";
    private static final int CHUNKS_PER_FETCH = 32;
    private static final Buffer END_MARKER = Buffer.buffer();
    private static final Buffer CONNECTION_LOST_MARKER = Buffer.buffer();
    private static final Buffer TIMEOUT_MARKER = Buffer.buffer();

    private final Context loop;
    private final HttpClientResponse response;
    private final ApiRequest request;
    private final ServerWatchdog watchdog;
    /** The queue is bounded by the number of chunks that have been fetched. */
    private final BlockingQueue<Buffer> chunks = new LinkedBlockingQueue<>();

    private volatile boolean finished;
    private long chunksRead;

    private StreamingBody(Context loop, HttpClientResponse response, ApiRequest request, ServerWatchdog watchdog) {
        this.loop = loop;
        this.response = response;
        this.request = request;
        this.watchdog = watchdog;
    }

    static StreamingBody of(Context loop, HttpClientResponse response, ApiRequest request, ServerWatchdog watchdog) {
        StreamingBody body = new StreamingBody(loop, response, request, watchdog);
        response.pause()
                .handler(chunk -> {
                    if (chunk.length() > 0) {
                        body.chunks.add(chunk);
                    } else {
                        response.fetch(1);
                    }
                })
                .endHandler(none -> body.finish(END_MARKER))
                .exceptionHandler(failure -> body.finish(CONNECTION_LOST_MARKER))
                .fetch(2 * CHUNKS_PER_FETCH);
        return body;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The markers are all empty, so they are compared by identity.
    protected byte[] nextChunk() throws InterruptedIOException {
        Buffer chunk = chunks.isEmpty() ? awaitChunk() : chunks.remove();
        if (chunk == TIMEOUT_MARKER || chunk == CONNECTION_LOST_MARKER) {
            throw ServerUnreachableException.afterSending(
                    chunk == TIMEOUT_MARKER ? TIMED_OUT : "Connection was closed");
        }
        if (++chunksRead % CHUNKS_PER_FETCH == 0) {
            runIfOpen(() -> response.fetch(CHUNKS_PER_FETCH));
        }
        return chunk.getBytes();
    }

    @Override
    public void close() {
        runIfOpen(() -> response.request().reset());
    }

    private Buffer awaitChunk() throws InterruptedIOException {
        CompletableFuture<Boolean> waiting = new CompletableFuture<>();
        var unused = waiting.exceptionally(failure -> chunks.add(TIMEOUT_MARKER));
        watchdog.watch(request, waiting);
        try {
            return requireNonNullElse(chunks.poll(request.timeout().toMillis(), TimeUnit.MILLISECONDS), TIMEOUT_MARKER);
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            waiting.complete(true);
        }
    }

    private void finish(Buffer marker) {
        finished = true;
        chunks.add(marker);
    }

    private void runIfOpen(Runnable action) {
        loop.runOnContext(none -> {
            if (!finished) {
                action.run();
            }
        });
    }
}
