package org.partita.commands.invocation;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream that arrives in pieces. */
public abstract class ChunkedInput extends InputStream {
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;

    /** Blocks for the next piece, which is empty at the end. */
    protected abstract byte[] nextChunk() throws IOException;

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        if (most > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(most, chunk.remaining());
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
