package org.partita.commands.command;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Buffers output into large writes. It frees its memory at each flush, since thousands of commands may be waiting. */
final class GrowingOutputBuffer extends OutputStream {
    /** Each write costs a frame to the relay and a switch of threads. */
    private static final int MAX_BUFFER_BYTES = 64 << 10;

    private final OutputStream out;
    private ByteArrayOutputStream buffer = new ByteArrayOutputStream();

    GrowingOutputBuffer(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int size) throws IOException {
        if (buffer.size() + size > MAX_BUFFER_BYTES) {
            drain();
        }
        (size > MAX_BUFFER_BYTES ? out : buffer).write(bytes, offset, size);
    }

    @Override
    public synchronized void flush() throws IOException {
        drain();
        buffer = new ByteArrayOutputStream();
        out.flush();
    }

    private void drain() throws IOException {
        buffer.writeTo(out);
        buffer.reset();
    }
}
