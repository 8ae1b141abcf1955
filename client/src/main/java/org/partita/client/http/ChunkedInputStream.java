package org.partita.client.http;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** An input stream whose data arrives in chunks. */
public abstract class ChunkedInputStream extends InputStream {
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;

    /** Blocks until the next chunk arrives. An empty chunk marks the end of the stream. */
    protected abstract byte[] nextChunk() throws IOException;

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, offset, count);
        return count;
    }

    @Override
    public int available() {
        return chunk.remaining();
    }

    private boolean fill() throws IOException {
        if (!chunk.hasRemaining() && !ended) {
            chunk = ByteBuffer.wrap(nextChunk());
            ended = !chunk.hasRemaining();
        }
        return !ended;
    }
}
