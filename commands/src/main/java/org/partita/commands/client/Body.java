package org.partita.commands.client;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.partita.commands.invocation.ChunkedInput;

/** An answer's body as a blocking stream. The event loop reads only a little ahead of the reader. */
final class Body extends ChunkedInput {
    static final String TIMED_OUT = "Connection timed out";
    private static final int CHUNKS_A_FETCH = 32;
    private static final Buffer END = Buffer.buffer();
    private static final Buffer BROKEN = Buffer.buffer();

    private final Context loop;
    private final HttpClientResponse response;
    private final Duration patience;
    /** Bounded by what has been fetched. */
    private final BlockingQueue<Buffer> arrived = new LinkedBlockingQueue<>();

    private volatile boolean over;
    private long taken;

    private Body(Context loop, HttpClientResponse response, Duration patience) {
        this.loop = loop;
        this.response = response;
        this.patience = patience;
    }

    static Body of(Context loop, HttpClientResponse response, Duration patience) {
        Body body = new Body(loop, response, patience);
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
    @SuppressWarnings("ReferenceEquality") // Both markers are empty.
    protected byte[] nextChunk() throws InterruptedIOException {
        Buffer chunk;
        try {
            chunk = arrived.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        if (chunk == null || chunk == BROKEN) {
            throw Unreachable.afterSending(chunk == null ? TIMED_OUT : "Connection was closed");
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
